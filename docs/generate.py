"""Write the pages of the manual that are made from tables in the code."""

import textwrap
from itertools import groupby
from pathlib import Path

from pyport.adapters.registry import FAMILIES
from pyport.diagnosis.recipes import LIBRARIES, import_of, recipes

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

The tests hold every row to live R, to a relative 1e-8 unless it says otherwise, on generated inputs with ties: as
arrays, as pandas's columns, and as arrays with missing values. "Complete data only" marks a row for which R or Python
refuses missing values, or treats them in another way.

Names say what kind of value stands there. `x` and `y` are numbers, `w` positive numbers, `k` and `size` whole numbers,
`g` and `h` groups, `m` a matrix, `d` and `e` data frames, `s` a column of text, and `fit` a linear model. `distinct` and
`others` have no ties. `key` and `col` are names of columns, and `formula`, `binary`, `counted` and `positive` are formulas.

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
        return "`" + code.replace("|", "\\|") + "`"

    imports = "\n".join(import_of(name, name) for name in LIBRARIES)
    parts = [TRANSLATIONS.format(imports=imports)]
    for topic, own in groupby(recipes(), lambda recipe: recipe.topic):
        rows = ["| R | Python | Note |", "|---|---|---|"]
        for recipe in own:
            notes = [recipe.note, *["Complete data only."] * recipe.complete]
            notes += ["The order may differ."] * recipe.unordered
            notes += ["To convergence."] * recipe.iterative
            notes += [f"To {recipe.rtol:g}."] if recipe.rtol else []
            python = cell(recipe.python) if recipe.python else "No short equivalent"
            rows.append(f"| {cell(recipe.r)} | {python} | {' '.join(filter(None, notes))} |")
        parts.append(f"## {topic}\n\n" + "\n".join(rows) + "\n")
    return "\n".join(parts)


def pages() -> dict[str, str]:
    return {"models.md": models(), "r-to-python.md": translations()}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).with_name("reference") / name).write_text(text)
