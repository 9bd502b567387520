"""How a table is laid out in a text file. runtime/r/layouts.R gives the same fields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    separator: str = ","
    decimal: str = "."
    header: bool = True
    row_names: bool = False  # whether a first column holds them, under no name
