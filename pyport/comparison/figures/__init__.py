"""Figures, by the data that they draw: what one is, which panels go together, and how they differ."""
