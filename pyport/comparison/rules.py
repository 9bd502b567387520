"""The options that users attach to places inside a value."""

from collections.abc import Mapping
from typing import Any

from pyport.comparison.known import declared, measured
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, KnownDifference, Result
from pyport.comparison.tolerance import Tolerance
from pyport.errors import ConfigError


class Rules:
    """Per-path tolerances and known differences, and which of them have found their path."""

    def __init__(self, tolerances: Mapping[str, Any], known: Mapping[str, Any]) -> None:
        for name, table in (("tolerances", tolerances), ("known", known)):
            if not isinstance(table, Mapping) or not all(isinstance(key, str) for key in table):
                raise ConfigError(f"{name} must be a dict whose keys are paths, as text.")
        for path, options in tolerances.items():
            Tolerance().overridden(options, f"tolerances[{path!r}]: ")
        self._tolerances = tolerances
        self._known = {path: declared(path, entry) for path, entry in known.items()}
        self.unused = {*tolerances, *known}

    def __bool__(self) -> bool:
        return bool(self._tolerances or self._known)

    def tolerance(self, path: Path, inherited: Tolerance) -> Tolerance:
        options = self._find(self._tolerances, path)
        return inherited if options is None else inherited.overridden(options)

    def known(self, path: Path) -> KnownDifference | None:
        return self._find(self._known, path)

    def accepted(self, difference: Difference, *paths: Path) -> KnownDifference | None:
        """For a difference that has no size, and so lies within no bound."""
        known = next(filter(None, map(self.known, paths)), None)
        return measured(known, paths[0], [difference]) if known and not known.is_bounded else None

    def judged(self, difference: Difference, *paths: Path) -> Result:
        """The result of a difference that has no size: known, if the user has said so."""
        known = self.accepted(difference, *paths)
        return Result(known=(known,)) if known else Result((difference,), digits=0)

    def has(self, path: Path) -> bool:
        return any(key in self._tolerances or key in self._known for key in path.spellings())

    def reach_below(self, path: Path) -> bool:
        return any(key.startswith(start) for key in self.unused for start in path.spellings())

    def _find(self, table: Mapping[str, Any], path: Path) -> Any:
        for key in path.spellings():
            if key in table:
                self.unused.discard(key)
                return table[key]
        return None
