"""Run an R script and a Python script, and pair their variables."""
