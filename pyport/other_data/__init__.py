"""Run two programs again on other data, and compare the pairs that their first runs made."""
