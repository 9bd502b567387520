"""Places inside a value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.comparison.forms import RELEASED_NAMES, Grid
from pyport.values.vectors import label_text


@dataclass(frozen=True)
class Path:
    """A place inside the value called `root`, which is reached by taking `keys` in turn."""

    root: str = ""
    keys: tuple[Any, ...] = ()
    subscripts: str = ""

    @property
    def code(self) -> str:
        """As it would be written in Python: `fit['coef'][0]`."""
        return self.root + self.subscripts

    @property
    def dotted(self) -> str:
        """Shorter to type: `fit.coef.0`."""
        return ".".join(filter(None, [self.root, *map(label_text, self.keys)]))

    def step(self, code: str, *keys: Any) -> "Path":
        return Path(self.root, (*self.keys, *keys), self.subscripts + code)

    def item(self, *keys: Any, accessor: str = "") -> "Path":
        plain = [key.item() if isinstance(key, np.generic) else key for key in keys]
        return self.step(f"{accessor}[{', '.join(map(repr, plain))}]", *plain)

    def spellings(self) -> Iterable[str]:
        own = (self.code, self.code.replace("'", '"'), self.dotted)
        renamed = [(old, new) for new, old in RELEASED_NAMES.items() if old in self.keys]
        return (
            *own,
            *(s.replace(f".{old}", f".{new}") for old, new in renamed for s in own),
            *(new + own[2][len(old) :] for old, new in renamed if own[2].startswith(old)),
        )


def element_path(
    path: Path,
    given: Grid,
    shape: tuple[int, ...],
    origins: Sequence[Sequence[np.ndarray] | None],
    flat: int,
) -> Path:
    """The place in `given` of an element that alignment has moved to `flat` in `shape`.

    `origins` holds, for each axis, where each side's elements came from, if they moved.
    """
    moved = map(int, np.unravel_index(flat, shape))
    places = [
        int(origin[0][at]) if origin else at for at, origin in zip(moved, origins, strict=True)
    ]
    labels = [axis for axis in given.labels if axis is not None and axis.is_unique]
    if not places:
        return path
    if len(labels) < len(places) or (len(places) > 1 and not given.by_position):
        return path.item(*places, accessor=given.by_position)
    keys = [axis[at] for axis, at in zip(labels, places, strict=True)]
    return path.item(*keys, accessor=".loc" if len(keys) > 1 else "")
