"""Tell a report of pyport's, from any release, by how it begins."""

import re
from pathlib import Path

_BEGINNINGS = re.compile(
    rb"""\s*(?:$
    | \{\s+"schema":\ \d+,\s+"agree":
    | <testsuites>\s+<testsuite\ name=
    | \#\#\ .*\s+\*\*.*\*\*\ (R\ [\d.]+,\ )?(live|record|replay|verify)\s
    | \|\ Verdict\ \|\ Pair\ \|
    | <!doctype\ html>.{0,300}(?s:.{0,300})default-src\ 'none';\ img-src\ data:;\ style-src
    )""",
    re.VERBOSE,
)


def is_report(path: Path) -> bool:
    """Whether a file is a report of pyport's. An empty one counts, as it has nothing to lose."""
    with path.open("rb") as stream:
        return bool(_BEGINNINGS.match(stream.read(8192)))
