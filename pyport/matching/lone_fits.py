"""Pair a fit that R shows with the port's own, when the port shows only a few numbers of that."""

from pyport.comparison.forms import TEST, Model
from pyport.matching.entries import Entry
from pyport.matching.findings import PairedBy
from pyport.matching.ledger import Ledger
from pyport.matching.program import Reproduced

_MOST_FITS = 20
_MOST_BEHIND = 6


def pair_lone_fits(
    ledger: Ledger, shown: tuple[list[Entry], list[Entry]], variables: list[Entry]
) -> None:
    """Only if something that the port shows of its fit is nowhere in R.

    Otherwise the fit may be a right step on another scale, as components are if only their shares
    of the variance are shown.
    """
    theirs, ours = ([*filter(_is_lone_fit, side)][:_MOST_FITS] for side in (shown[0], variables))
    if not (theirs and ours):
        return
    graph = ledger.judge.graphs[1]
    lacking = (e for e in shown[1] if e.is_open and e.columns and not e.reproduced)
    behind = {step for e in lacking for step in graph.steps_behind(e.observation, _MOST_BEHIND)}
    for r in theirs:
        for python in (
            entry for entry in ours if entry.observation in behind and not entry.is_whole
        ):
            if _are_alike(r, python) and ledger.shared_inputs(r, python) > 0:
                attempt = ledger.judge.wholes(r, python)
                found = attempt.result.differences
                is_curve = "coefficients" not in getattr(r.observation.value, "fields", ())
                if found and (is_curve or all(d.kind in ("values", "method") for d in found)):
                    ledger.link_wholes(r, python, PairedBy.POSITION, attempt)
                    break


def _is_lone_fit(entry: Entry) -> bool:
    value = entry.observation.value
    if not isinstance(value, Model) or value.family == TEST or entry.is_whole:
        return False
    return entry.reproduced is not Reproduced.YES and not any(p.is_model for p in entry.partners)


def _are_alike(r: Entry, python: Entry) -> bool:
    return len({getattr(entry.observation.value, "family", "") for entry in (r, python)}) == 1
