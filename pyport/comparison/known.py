"""Differences that the user has accepted, and the bounds within which they are."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, KnownDifference
from pyport.errors import ConfigError
from pyport.settings import is_tolerance

_BOUNDS = ("max_diff", "max_rel_diff")
_KEYS = ("reason", *_BOUNDS, "approved_by")
# 1.3 - 1.2 is a little more than 0.1, and whoever wrote 0.1 meant to accept it.
_MARGIN = 1 + 1e-9


def declared(path: str, entry: Any) -> KnownDifference:
    """`entry` is the reason, or a mapping that has it or a bound."""
    given = dict(entry) if isinstance(entry, Mapping) else {"reason": entry}
    where = f"known[{path!r}]"
    for key, value in given.items():
        if key not in _KEYS:
            close = difflib.get_close_matches(str(key), _KEYS, n=1) or _KEYS
            raise ConfigError(
                f"{where}: {key!r} is no option. Use {', '.join(close)}. "
                "In TOML, a path with a dot in it goes in quotes."
            )
        if key in _BOUNDS and not is_tolerance(value):
            raise ConfigError(f"{where}: {key} must be finite and >= 0, not {value!r}.")
    if "reason" not in given and not given.keys().isdisjoint(_BOUNDS):
        given["reason"] = "no reason given"
    if not _is_text(given.get("reason")):
        raise ConfigError(f"{where} needs the reason for the difference, as text.")
    if "approved_by" in given and not _is_text(given["approved_by"]):
        raise ConfigError(f"{where}: approved_by must be a name, as text.")
    given.update({key: float(given[key]) for key in _BOUNDS if key in given})
    return KnownDifference(path, **given)


def measured(known: KnownDifference, path: Path, found: Sequence[Difference]) -> KnownDifference:
    """With the size of today's difference. Another method has none, and shows in the numbers."""
    sized = [difference for difference in found if difference.kind != "method"]
    diffs, rel_diffs = [d.diff for d in sized], [d.rel_diff for d in sized]
    unsized = next((d for d in sized if d.diff is None), None if sized else found[0])
    return replace(
        known,
        path=path.code,
        count=sum(difference.count for difference in found),
        diff=_largest(diffs),
        rel_diff=_largest(rel_diffs),
        found=unsized.message if unsized else None,
    )


def excess(known: KnownDifference, path: Path) -> Difference | None:
    """What there is to say of a `measured` difference that is not within its bounds."""
    sizes = (known.max_diff, known.diff), (known.max_rel_diff, known.rel_diff)
    for name, (bound, size) in zip(_BOUNDS, sizes, strict=True):
        if bound is None or (size is not None and size <= bound * _MARGIN):
            continue
        if size is not None:
            how = f"it is {size:.4g}"
        elif known.diff is None:
            how = "it is no difference between two finite numbers"
        else:
            how = "R's value is 0"
        message = f"its bound is exceeded: it is accepted up to {name} = {bound:g}, and {how}"
        approval = f", approved by {known.approved_by}" if known.approved_by else ""
        message += f" (known difference: {known.reason}{approval})"
        return Difference(path.code, "bound", message, place=path, exceeded=known)
    return None


def _largest(sizes: Sequence[float | None]) -> float | None:
    numbers = [size for size in sizes if size is not None]
    return max(numbers) if numbers and len(numbers) == len(sizes) else None


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())
