"""What the check of one exported function found, as its row of the report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.comparison.result import Difference, Result, Verdict, count_of
from pyport.functions.causes import explained, together, unused
from pyport.functions.package.calls import Call, is_object
from pyport.functions.package.checking import Checked
from pyport.functions.package.ports import Port
from pyport.functions.package.replaying import Trial, forms_of
from pyport.functions.spelling import node_code, r_name
from pyport.report.model import Row
from pyport.report.packages import Counts, FunctionRow
from pyport.values.tree import Node

_MOST_REASONS, _MOST_OTHERS, _MOST_UNREACHED = 3, 4, 10
_NO_CALLS = "no call of it came from an example, a test or a vignette"
_DAY = 86_400


def unported_row(name: str, harvested: int, perhaps: str) -> FunctionRow:
    note = "not ported"
    note += f"; perhaps {perhaps}, which gives R's values: --map {name}={perhaps}" * bool(perhaps)
    counts = Counts(harvested=harvested)
    return FunctionRow(name, Verdict.R_ONLY, note=note, r_name=name, counts=counts, perhaps=perhaps)


def checked_row(checked: Checked, ports: Sequence[Port], port: Any) -> FunctionRow:
    """The row of a ported function. `port` is the function itself, if it is a plain one."""
    name, judged = checked.name, [trial.judged for trial in checked.trials]
    reasons = Counter(why for call, why in checked.left_out if call.is_direct)
    doubtful = [trial for trial in checked.trials if trial.judged.finding.note]
    reasons.update(trial.judged.finding.note for trial in doubtful if _is_own(trial))
    compared = [t for t in checked.trials if t.judged.finding.verdict is not Verdict.UNCOMPARED]
    failures = Counter(own.failure for own in judged if own.failure)
    known = sum(own.finding.verdict is Verdict.KNOWN for own in judged)
    unreached = [c for at, c in enumerate(checked.statements) if at not in checked.reached]
    row = FunctionRow(
        name,
        Verdict.OK,
        r_name=name,
        python=", ".join(port.name for port in ports),
        counts=Counts(
            harvested=sum(not t.call.is_variation for t in checked.trials) + len(checked.left_out),
            tried=len(compared),
            varied=sum(trial.call.is_variation for trial in compared),
            agreeing=len(compared) - failures.total() - known,
            differing=failures.total() + known,
        ),
        reached=(len(checked.reached), len(checked.statements)) if compared else None,
        unreached=(*unreached[:_MOST_UNREACHED],) if compared else (),
        left_out=dict(reasons),
        is_cut_short=checked.is_cut_short,
    )
    if checked.smallest:
        first, *others = (_failure(checked, trial, port) for trial in checked.smallest.values())
        shown = {"results": first.results, "note": first.note, "example": first.example}
        return replace(row, verdict=Verdict.DIFFER, others=(*others[:_MOST_OTHERS],), **shown)  # type: ignore[arg-type]
    if not any(own.gave_values for own in judged):
        # With none of R's own calls to tell of, those that the package made tell why.
        reasons = reasons or Counter(why for _, why in checked.left_out)
        reasons = reasons or Counter(trial.judged.finding.note for trial in doubtful)
        reasons = reasons or Counter(p for own in judged for p in own.result.unchecked)
        if all("NotImplementedError" in why for why in reasons) and reasons:
            return replace(row, verdict=Verdict.R_ONLY, note=f"not ported: {min(reasons)}")
        note = _why(reasons) or ("no call gives a value to compare" if judged else _NO_CALLS)
        return replace(row, verdict=Verdict.UNCOMPARED, note=note)
    return _agreeing(row, together([t.judged for t in compared]), checked, reasons)


def _agreeing(
    row: FunctionRow, result: Result, checked: Checked, reasons: Counter[str]
) -> FunctionRow:
    if idle := unused(checked.standard.known, result.known):
        message = "declared as a known difference, but no call shows one. Remove that."
        result = replace(result, differences=(Difference(idle[0], "known", message),))
        return replace(row, verdict=Verdict.DIFFER, results=(("R", result),))
    result = result.leaving(*filter(None, [_why(reasons)]))
    verdict = Verdict.KNOWN if result.known else Verdict.OK
    return replace(
        row, verdict=Verdict.PARTIAL if result.unchecked else verdict, results=(("R", result),)
    )


def _why(reasons: Counter[str]) -> str:
    common = reasons.most_common(_MOST_REASONS)
    return "; ".join(f"{count_of(count, 'call')}: {why}" for why, count in common)


def _is_own(trial: Trial) -> bool:
    return trial.call.is_direct and not trial.call.is_variation


def _failure(checked: Checked, trial: Trial, port: Any) -> Row:
    failure = trial.judged.failure
    failing = [own.call for own in checked.trials if own.judged.failure == failure]
    own = [call for call in failing if not call.is_variation]
    parts = [f"{len(own):,} of R's own calls (see {own[0].origin})"] if own else []
    parts += [count_of(len(failing) - len(own), "variation")] * (len(failing) > len(own))
    return Row(
        failure,
        Verdict.DIFFER,
        (
            (
                "R",
                explained(
                    trial.judged, forms_of(trial.call), map(forms_of, failing), checked.r_code, port
                ),
            ),
        ),
        f"{failure[0].upper()}{failure[1:]}, on {' and '.join(parts)}. The smallest:",
        example=(r_call(trial.call), trial.invocation.code()),
    )


def r_call(call: Call) -> str:
    """A call as R code to paste. An object is spelled as the call that made it."""
    parts = []
    for name, node in call.nodes():
        is_made = name in call.makers
        code = r_call(call.makers[name]) if is_made else _r_value(node)
        parts.append(f"{r_name(name)} = " * (not name.startswith("..")) + code)
    return f"{r_name(call.name)}({', '.join(parts)})"


def _r_value(node: Node) -> str:
    classes, rest = node.attribute("class"), dict(node.attributes)
    if is_object(node):
        fields, classes_node = node.fields()["fields"], node.fields()["classes"]
        if fields.kind == "handle":
            return f"<{classes_node.data[0]}>"
        return f"structure({node_code(fields)}, class = {node_code(classes_node)})"
    if "xts" in classes and not (seconds := rest["index"].data % _DAY).any():
        days = Node(
            "double", rest["index"].data / _DAY + seconds, {"class": Node("character", ["Date"])}
        )
        shape = {name: rest[name] for name in ("dim",) if name in rest}
        return (
            f"xts::xts({node_code(Node(node.kind, np.array(node.data), shape))}, {node_code(days)})"
        )
    return node_code(node)
