"""What each family of fits leaves to its library, so that two right results may differ in it."""
