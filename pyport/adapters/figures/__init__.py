"""What each plotting library draws, as the panels and layers of `comparison.figures.model`."""
