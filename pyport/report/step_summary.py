"""Add a report to the summary of a step in GitHub Actions, which other commands write to too."""

import os
import sys
from pathlib import Path

from pyport.errors import ConfigError
from pyport.report import markdown
from pyport.report.model import Report

# GitHub drops all of a summary that is any larger.
MOST_BYTES = 1024 * 1024 - 1


def is_step_summary(path: Path) -> bool:
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    return bool(summary) and path.resolve() == Path(summary or "").resolve()


def append_to_summary(path: Path, reports: list[Report]) -> None:
    try:
        with path.open("ab") as stream:
            taken = os.fstat(stream.fileno()).st_size
            # What is there may end within a line, a table or a list.
            gap = b"\n\n" if taken else b""
            if content := markdown.render_within(reports, MOST_BYTES - taken - len(gap)):
                stream.write(gap + content.encode())
            else:
                print("pyport: the step's summary is full, and has no report.", file=sys.stderr)
    except OSError as error:
        raise ConfigError(
            f"Cannot add to the step's summary, {path}: {error.strerror}. "
            "Free some space, or choose another path."
        ) from None
