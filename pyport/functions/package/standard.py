"""The rules for comparing a package's results, which each library labels in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pyport.comparison.forms import Form, Grid, Items, Labels, Opaque, Table, describe
from pyport.comparison.labels import match_labels, texts
from pyport.comparison.reshaping import same_container
from pyport.comparison.tolerance import Tolerance
from pyport.functions.outcomes import Standard
from pyport.settings import Pairing


@dataclass(frozen=True)
class PackageStandard(Standard):
    def aligned(self, python: Form, r: Form) -> tuple[Form, Form, tuple[str, ...]]:
        """Align two results. Fields that Python lacks are unchecked, as are unrelated labels.

        The label of a lone row or column is a title, such as "Annualized Return", and no label.
        """
        if isinstance(python, Opaque) or isinstance(r, Opaque):
            unread = python if isinstance(python, Opaque) else r
            return None, None, (f"{describe(unread)}, which cannot be read",)
        if isinstance(python, Items) and python.as_attributes and isinstance(r, Items):
            return _shared_fields(python, r)
        python, r = same_container(python, r)
        if isinstance(python, Grid) and isinstance(r, Grid) and len(python.shape) == len(r.shape):
            axes = [*map(_shared_labels, python.labels, r.labels)]
            r = replace(r, labels=tuple(labels for labels, _ in axes))
        elif isinstance(python, Table) and isinstance(r, Table):
            axes = [_shared_labels(python.names, r.names), _shared_labels(python.rows, r.rows)]
            r = replace(r, names=axes[0][0], rows=axes[1][0])
        else:
            axes = []
        return python, r, tuple(words for _, words in axes if words)


def _shared_fields(python: Items, r: Items) -> tuple[Form, Form, tuple[str, ...]]:
    if (match := match_labels(python.names, r.names)) is None:
        return python, r, ()
    assert python.names is not None
    assert r.names is not None
    python = replace(
        python, children=[python.children[at] for at in match.python], names=r.names[match.r]
    )
    r = replace(r, children=[r.children[at] for at in match.r], names=r.names[match.r])
    return python, r, tuple(f"the field {name}" for name in match.r_only)


def _shared_labels(python: Labels, r: Labels) -> tuple[Labels, str]:
    """R's labels, or None to go by position, and a note of what that leaves unchecked."""
    match = match_labels(python, r)
    if python is None or r is None or not match or match.r.size or len(python) != len(r):
        return r, ""
    said = f"the labels (R has {texts(r)[0]!r}, Python {texts(python)[0]!r})"
    return None, said * (len(r) > 1)


def standard_for(
    name: str, exports: Sequence[str], pairing: Pairing, tolerance: Tolerance
) -> PackageStandard:
    """The standard for one function, with the user's rules whose paths start at it."""
    known, tolerances = (
        {path: entry for path, entry in table.items() if function_in(path, exports) == name}
        for table in (pairing.known, pairing.tolerances)
    )
    return PackageStandard(tolerance, known, tolerances, root=name)


def function_in(path: str, exports: Sequence[str]) -> str | None:
    """The function that a path starts at. R's names may hold dots, so the longest wins."""
    starts = (name for name in exports if f"{path}.".startswith((f"{name}.", f"{name}[")))
    return max(starts, key=len, default=None)
