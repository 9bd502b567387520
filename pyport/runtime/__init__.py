"""Find or install R, and start, watch and stop the worker that runs it."""
