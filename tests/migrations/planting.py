"""The migration cases, and planting their mistakes."""

import ast
import json
import re
from pathlib import Path

import nbformat

from pyport.sources.documents.python_chunks import python_chunks
from pyport.sources.notebooks import Cell

CASES = sorted(Path(__file__).parent.glob("cases/*"))
LIGHT_PACKAGES = ["R6", "broom", "data.table", "dplyr", "ggplot2", "glue", "jsonlite", "knitr"]
LIGHT_PACKAGES += ["lubridate", "purrr", "readr", "scales", "stringr", "tidyr"]
LIGHT_PACKAGES += ["MASS", "e1071", "nlme", "nnet", "survival"]
_HEAVY = {"lifelines", "linearmodels", "pyarrow", "pyfixest"}


def entry_points(source):
    """The R script, the Python script, and the mistakes."""
    case = json.loads((source / "case.json").read_text())
    return case.get("r", "analysis.R"), case.get("python", "analysis.py"), case["mistakes"]


def planted(path, mistake):
    """Write the mistake into the file, and give the cells and lines that are a fair answer."""
    notebook = nbformat.read(path, 4) if path.suffix == ".ipynb" else None
    sources = [cell.source for cell in notebook.cells] if notebook else [path.read_text()]
    at = next(at for at, source in enumerate(sources) if mistake["old"] in source)
    before, _, after = sources[at].partition(mistake["old"])
    code = before + mistake["new"] + after
    if notebook:
        notebook.cells[at].source = code
    path.write_text(json.dumps(notebook) if notebook else code)
    first = before.count("\n") + 1
    edited = {*range(first, first + mistake["new"].rstrip("\n").count("\n") + 1)}
    cells = python_chunks(path) if path.suffix == ".qmd" else [Cell(path, code)]
    texts = ("\n" * cell.offset + re.sub(r"(?m)^[%!].*", "", cell.code) for cell in cells)
    nodes = (node for text in texts for node in ast.walk(ast.parse(text)))
    simple = (node for node in nodes if isinstance(node, ast.stmt) and "body" not in node._fields)
    spans = [{*range(node.lineno, node.end_lineno + 1)} for node in simple]
    lines = edited.union(mistake.get("also", []), *(span for span in spans if span & edited))
    return {(at + 1 if notebook else None, line) for line in lines}


def needs(case, language):
    return {*json.loads((case / "case.json").read_text()).get("needs", {}).get(language, [])}


def packages():
    # tests/draws splits with rsample.
    return sorted({*LIGHT_PACKAGES, "rsample"}.union(*(needs(case, "r") for case in CASES)))


def is_light(case):
    """Whether it runs with what `make test` installs."""
    return needs(case, "r") <= {*LIGHT_PACKAGES} and needs(case, "python").isdisjoint(_HEAVY)
