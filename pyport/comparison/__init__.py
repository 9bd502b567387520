"""Align two values, apply tolerances and diagnose. Knows nothing of processes or files."""
