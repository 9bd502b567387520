"""How far two tables may be laid out differently."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LayoutOptions:
    """The allowed differences of layout. With `spare_rows`, a side may have extra rows."""

    rtol: float
    is_file: bool = False
    r_spare_rows: bool = False
    python_spare_rows: bool = False
    any_order: bool = False
