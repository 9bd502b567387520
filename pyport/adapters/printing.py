"""Which calls make or print a table of fits. The tracer imports this, so it imports nothing."""

from typing import Any

# These take the fits first, or under one of these names, and give a table that is only text.
TABULATORS = frozenset({"etable", "summary_col", "Stargazer"})
FITS_ARGUMENTS = frozenset({"models", "results"})
# With this argument `etable` prints its table.
PRINTING_OPTION = ("type", "md")


def prints_its_summary(value: Any) -> bool:
    """Other libraries return a summary, which shows nothing until it is printed."""
    first = value[0] if type(value) is list and value else value
    return str(type(first).__module__).partition(".")[0] == "pyfixest"
