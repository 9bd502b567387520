"""The `pyport` command. Each subcommand is imported only when it runs, so `--help` is quick."""

import atexit
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from pyport.cli.arguments import parse_arguments
from pyport.errors import PyportError

__all__: list[str] = []

_COULD_NOT_RUN = 2
_INTERRUPTED = 130
_YOUNG_OBJECTS = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments is None and options.command == "compare":
        _spare_collections()
    try:
        status: int = import_module(f"pyport.cli.{options.command}").run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("pyport: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Whoever was reading has gone. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _COULD_NOT_RUN
    except (PyportError, OSError) as error:
        print(f"pyport: {error}", file=sys.stderr)
        return _COULD_NOT_RUN
    except Exception:
        # Python's own status for this is 1, which would claim that a difference was found.
        traceback.print_exc()
        return _COULD_NOT_RUN
    return status


def _spare_collections() -> None:
    """Imports make many objects and no garbage, and this process runs none of the user's code."""
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
