"""Moments and estimators of one variable."""
