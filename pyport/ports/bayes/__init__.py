"""Weighted naive Bayes."""
