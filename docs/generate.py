"""Write the pages of the manual that are made from tables in the code."""

import textwrap
from itertools import groupby
from pathlib import Path

from pyport.adapters.registry import FAMILIES
from pyport.diagnosis.recipes import LIBRARIES, Recipe, import_of, recipes
from pyport.diagnosis.recipes.kinds import KIND_OF_HOLE, KINDS

MODELS = """\
# Models and tables

<!-- Written by docs/generate.py from pyport/adapters. -->

pyport reads these objects into named fields, between programs and in `compare()` and `assert_parity`. It needs none
of their libraries, and imports one only when its objects turn up. [Add an adapter](adapters.md) for any other.

A field that only one side has, or that the two libraries define differently, is listed as not compared. Fields are
paths, as in `--rtol fit.std_errors=1e-4`, where `estimate` and `std_error` also stand for `coefficients` and
`std_errors`. What follows a semicolon is the method, which must be the same. Iterative fits agree
[to convergence](tolerances.md#iterative-fits).
"""
TRANSLATIONS = """\
# R to Python

<!-- Written by docs/generate.py from pyport/diagnosis/recipes. -->

Each row gives R's value, and `pyport compare` tries it as a [fix](fixes.md). The notes say where the obvious translation
is wrong. The functions are those of base R, stats, dplyr, lubridate, MASS and e1071.

A row holds for values of the kinds below that meet its conditions, wherever R gives a value. A fix checks both on your
data. Where a call has two rows, they take other kinds, or the second is longer and needs fewer conditions.

The tests hold every row to live R on 100 generated inputs, to a relative 1e-8 unless it says otherwise. The inputs have
1 to 130 values, with ties, halves, zeros and missing values, as arrays and as pandas's columns with any index. With a
list, a nullable column or a frame for a matrix, the Python gives R's value or raises.

A name says what kind of value stands there, unless its row names another kind.

| Kind | Names | Value |
|---|---|---|
{kinds}

```text
{imports}
```
"""


def models() -> str:
    parts = [MODELS]
    for family in FAMILIES:
        rows = "".join(
            f"| {row.r} | {row.python} | {row.compared} |\n" for row in family.understood
        )
        parts.append(f"## {family.title}\n\n| R | Python | Compared |\n|---|---|---|\n{rows}")
        parts.append(textwrap.fill(family.remarks, 120, break_on_hyphens=False) + "\n")
    return "\n".join(parts)


def translations() -> str:
    def cell(code: str) -> str:
        fence = "``" if "`" in code else "`"
        return fence + code.replace("|", "\\|") + fence

    def other_kinds(recipe: Recipe) -> str:
        holes: dict[str, list[str]] = {}
        for hole, kind in recipe.kinds.items():
            if kind != KIND_OF_HOLE[hole]:
                holes.setdefault(kind, []).append(cell(hole))
        return "; ".join(f"{', '.join(own)}: {kind}" for kind, own in holes.items())

    imports = "\n".join(import_of(name, name) for name in LIBRARIES)
    kinds = (
        f"| {name} | {', '.join(map(cell, kind.holes.split()))} | {kind.text} |"
        for name, kind in KINDS.items()
    )
    parts = [TRANSLATIONS.format(imports=imports, kinds="\n".join(kinds))]
    for topic, own in groupby(recipes(), lambda recipe: recipe.topic):
        rows = ["| R | Python | Kinds | Only with | Note |", "|---|---|---|---|---|"]
        for recipe in own:
            notes = [recipe.note, *["The order may differ."] * recipe.unordered]
            notes += ["To convergence."] * recipe.iterative
            notes += [f"To {recipe.rtol:g}."] if recipe.rtol else []
            python = cell(recipe.python) if recipe.python else "No short equivalent"
            cells = cell(recipe.r), python, other_kinds(recipe), recipe.conditions
            rows.append(f"| {' | '.join(cells)} | {' '.join(filter(None, notes))} |")
        parts.append(f"## {topic}\n\n" + "\n".join(rows) + "\n")
    return "\n".join(parts)


def pages() -> dict[str, str]:
    return {"models.md": models(), "r-to-python.md": translations()}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).with_name("reference") / name).write_text(text)
