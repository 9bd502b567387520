"""Write reports to the files that were asked for."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyport.errors import ConfigError
from pyport.files import write_whole
from pyport.recording.names import is_recording
from pyport.report.recognising import is_report
from pyport.sources.r import R_SUFFIXES

if TYPE_CHECKING:
    from pyport.report.model import Report

# Imported on demand: the page needs Jinja and Pygments, which are slow to load.
FORMATS = {"json": "as_json", "markdown": "markdown", "junit": "junit", "html": "page"}
_CODE = (*R_SUFFIXES, ".py", ".toml", ".lock")


def check_destinations(paths: Mapping[str, Path], inputs: Iterable[str | Path] = ()) -> None:
    """Raise if a report would overwrite another, an input, or a file that is no report."""
    taken = {Path(file).resolve() for file in inputs}
    for name, path in paths.items():
        is_input = path.resolve() in taken or path.resolve().suffix.lower() in _CODE
        if path.is_file() and (is_input or not _may_be_replaced(name, path)):
            what = "an input" if is_input or is_recording(path) else "no report of pyport's"
            raise ConfigError(
                f"The {name} report would overwrite {path}, which is {what}. Choose another path."
            )
        equals = [other for other in paths if paths[other].resolve() == path.resolve()]
        if len(equals) > 1 and (path.is_file() or not path.exists()):
            raise ConfigError(f"The {' and '.join(equals)} reports need a file each, not {path}.")


def _may_be_replaced(name: str, path: Path) -> bool:
    """Whether a report may be written here. /dev/stdout may, even if redirected to a file."""
    from pyport.report.step_summary import is_step_summary

    is_added_to = name == "markdown" and is_step_summary(path)
    return is_added_to or path.parts[1:2] in (("dev",), ("proc",)) or is_report(path)


def write_report(
    name: str, path: Path, reports: "list[Report]", **extras: Mapping[str, Any]
) -> None:
    check_destinations({name: path}, (file for report in reports for file in report.inputs))
    if name == "markdown":
        from pyport.report.step_summary import append_to_summary, is_step_summary

        if is_step_summary(path):
            return append_to_summary(path, reports)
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
