"""Locally weighted regression and classification."""
