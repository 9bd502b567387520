"""Write reports to the files that were asked for."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyport.errors import ConfigError
from pyport.files import write_whole

if TYPE_CHECKING:
    from pyport.report.model import Report

# Imported on demand: HTML needs matplotlib and Jinja, which are slow to load.
FORMATS = {"json": "as_json", "markdown": "markdown", "junit": "junit", "html": "html"}


def write_report(
    name: str, path: Path, reports: "list[Report]", **extras: Mapping[str, Any]
) -> None:
    content = import_module(f"pyport.report.{FORMATS[name]}").render(reports, **extras)
    try:
        # A pipe or a device such as /dev/stdout cannot be replaced, only written to.
        if path.exists() and (not path.is_file() or path.is_symlink()):
            path.write_text(content, encoding="utf-8")
        else:
            write_whole(path, content)
    except OSError as error:
        raise ConfigError(
            f"Cannot write the {name} report to {path}: {error.strerror}. "
            "Free some space, or choose another path."
        ) from None
