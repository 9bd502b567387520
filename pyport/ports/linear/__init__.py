"""Linear models and least squares."""
