"""An R package against its port, on the calls in its own examples, tests and vignettes."""
