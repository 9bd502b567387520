"""The weighted bootstrap."""
