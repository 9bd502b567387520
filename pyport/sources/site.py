"""A place in a user's code, and what the code there says. Imports nothing heavy."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Site:
    """`file` is relative to the folder of the script that was run.

    In a notebook, `cell` counts from 1 among all cells, and the lines are within it.
    """

    file: str
    line: int
    last_line: int
    cell: int | None = None
    code: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.unit}:{self.line}"

    @property
    def unit(self) -> str:
        """What its lines are counted in."""
        return f"{self.file}[{self.cell}]" if self.cell else self.file


@dataclass(frozen=True)
class Syntax:
    """What one statement or expression is made of, less its parts that are observed apart."""

    text: str = ""
    calls: frozenset[str] = frozenset()  # functions and operators
    words: frozenset[str] = frozenset()  # those, with attributes and the names of arguments
    names: frozenset[str] = frozenset()  # variables, which in R may be columns
    strings: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()
    spelled: frozenset[str] = frozenset()  # in Python, the likes of `ddof=1` and `np.std`
    is_python: bool = False
