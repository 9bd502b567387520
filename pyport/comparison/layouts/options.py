"""How far two tables may be laid out differently."""

from dataclasses import dataclass

from pyport.comparison.sides import Sides


@dataclass(frozen=True)
class LayoutOptions:
    """The allowed differences of layout. With `spare_rows`, a side may have extra rows."""

    rtol: float
    is_file: bool = False
    spare_rows: Sides[bool] = Sides(False, False)  # noqa: RUF009
    any_order: bool = False
