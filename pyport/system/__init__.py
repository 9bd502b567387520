"""All that depends on the operating system: processes, and what they do to files."""
