from pathlib import Path
from textwrap import dedent

import nbformat
import pytest


@pytest.fixture
def write(cli):
    """Save files in the folder where `cli` runs. A list is the cells of a notebook."""

    def save(files, kernel="python"):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, list):
                cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in content]
                spec = {"name": kernel, "language": kernel, "display_name": kernel}
                notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": spec})
                content = nbformat.writes(notebook)
            Path(name).write_text(dedent(content).strip("\n") + "\n")

    return save


@pytest.fixture
def agrees(cli, analysts_r):
    """Compare, and require that the variable `result` was compared and agrees."""

    def run(*arguments):
        done = cli("compare", *arguments, "--r", analysts_r, "--no-complete")
        assert (done.status, done.verdicts.get("result")) == (0, "ok"), done.text
        return done

    return run
