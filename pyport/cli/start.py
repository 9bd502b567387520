"""How things stood when a command began. Imports nothing heavy."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pyport.cli.arguments import destinations
from pyport.sources.checkout import Checkout, checkout_of


@dataclass(frozen=True)
class Start:
    options: argparse.Namespace
    date: str
    checkouts: tuple[Checkout | None, ...]


def started(options: argparse.Namespace, folders: Sequence[Path] = (Path(),)) -> Start:
    """Before any code runs, since what that writes would leave the git tree unclean.

    `folders` are where the code of each report is.
    """
    paths = destinations(options).values()
    found = {folder: checkout_of(folder, paths) for folder in {*folders} if paths}
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    return Start(options, date, tuple(map(found.get, folders)))
