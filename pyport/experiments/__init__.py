"""Questions that are answered by running a program again."""
