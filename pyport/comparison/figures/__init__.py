"""Figures by their data: what one is, which panels go together, and how they differ."""
