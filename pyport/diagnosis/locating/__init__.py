"""Find the statements of the port at which its differences start."""
