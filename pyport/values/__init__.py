"""R values as a tagged tree, its two encodings, and conversion to and from Python."""
