"""What a recording keeps of the environment variables that R read."""

import os
from collections.abc import Iterable, Mapping

from pyport.recording.portable import Anchors
from pyport.sources.digests import ABSENT, bytes_digest

# R is given pyport's own, whatever the user's are.
_FIXED = frozenset({"LANG", "LANGUAGE", "LC_ALL", "TMPDIR", "R_HOME", "PATH", "PWD"})


def digests_of(names: Iterable[str], anchors: Anchors, is_script: bool) -> dict[str, str]:
    """Only a script has the user's time zone. A session's is UTC."""
    own = sorted({*names} - _FIXED - ({"TZ"} if not is_script else set()))
    return {name: _digest(name, anchors) for name in own}


def changed_variable(recorded: Mapping[str, str], anchors: Anchors) -> str | None:
    """The first that is no longer as it was, in words."""
    changed = (name for name, then in recorded.items() if _digest(name, anchors) != then)
    return next(("the time zone (TZ)" if n == "TZ" else f"the variable {n}" for n in changed), None)


def _digest(name: str, anchors: Anchors) -> str:
    value = os.environ.get(name) or ("UTC" if name == "TZ" else None)
    return ABSENT if value is None else bytes_digest(os.fsencode(anchors.hide(value)))
