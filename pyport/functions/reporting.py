"""What the check of two functions found, as a report."""

from collections import Counter
from collections.abc import Sequence

from pyport.comparison.result import Verdict, count_of
from pyport.functions.arguments import Argument
from pyport.functions.causes import explained, together
from pyport.functions.checking import Checked
from pyport.functions.outcomes import Ending
from pyport.functions.search import Trial, forms_of
from pyport.functions.spelling import python_code, r_code, r_name
from pyport.functions.strategies import Input
from pyport.report.model import Report, Row

# With values from fewer inputs than this, agreement means next to nothing.
_LEAST_SHARE = 0.05


def report_of(checked: Checked, python_name: str, mode: str) -> Report:
    trials = checked.trials
    agreeing = [trial for trial in trials if not trial.judged.failure]
    valued = [trial for trial in agreeing if trial.judged.gave_values]
    counts = Counter(trial.judged.failure for trial in trials)
    rows = [
        _failure(checked, python_name, trial, counts[name])
        for name, trial in checked.smallest.items()
    ]
    known = [trial for trial in agreeing if trial.judged.result.known]
    if counted := valued + [trial for trial in known if not trial.judged.gave_values]:
        result = together([trial.judged for trial in counted])
        name = f"{count_of(len(counted), 'input')} with values"
        rows.append(Row(name, Verdict.OK, (("R", result),)))
    rest = [t for t in agreeing if not (t.judged.gave_values or t.judged.result.known)]
    noisy = sum(trial.judged.is_noise for trial in rest)
    raised = sum(t.judged.r.ending is Ending.ERROR and not t.judged.is_noise for t in rest)
    parts = [
        (len(trials) - len(agreeing), "differ"),
        (len(counted) - len(known), "gave the same values"),
        (len(known), "differ as is known"),
        (raised, "raised in both"),
        (len(rest) - raised - noisy, "gave nothing, or only missing values"),
        (noisy, "gave only rounding noise"),
    ]
    summary = ", ".join(f"{count:,} {words}" for count, words in parts if count or "same" in words)
    summary = f"of {count_of(len(trials), 'input')}, {summary}."
    summary += " It stopped early, after several crashes or hangs." * checked.is_cut_short
    is_hollow = not checked.smallest and len(valued) < max(1, _LEAST_SHARE * len(trials))
    verdict = "DIFFER" if checked.smallest else "NO VERDICT" if is_hollow else "AGREE"
    return Report(
        f"{checked.plan.r_name} vs {python_name}",
        "finding",
        mode,
        tuple(rows),
        error=_why_hollow(trials) if is_hollow else None,
        summary=f"{verdict}: {summary}",
    )


def calls_of(own: Input, arguments: Sequence[Argument], names: tuple[str, str]) -> tuple[str, str]:
    """The code of R's call and of Python's."""
    given = [(argument, own[argument.r_name]) for argument in arguments if argument.r_name in own]
    in_r = [
        f"{r_name(a.r_name)} = " * (not a.r_name.startswith("..")) + r_code(v) for a, v in given
    ]
    python = [
        f"{a.python_name}=" * (not a.is_positional) + python_code(a.for_python(v)) for a, v in given
    ]
    return f"{names[0]}({', '.join(in_r)})", f"{names[1]}({', '.join(python)})"


def _failure(checked: Checked, python_name: str, trial: Trial, count: int) -> Row:
    judged = trial.judged
    failing = (forms_of(t.input) for t in checked.trials if t.judged.failure == judged.failure)
    return Row(
        judged.failure,
        Verdict.DIFFER,
        (
            (
                "R",
                explained(
                    judged, forms_of(trial.input), failing, checked.r_code, checked.plan.function
                ),
            ),
        ),
        f"On {count_of(count, 'input')}, of which this is the smallest:",
        example=calls_of(trial.input, checked.arguments, (checked.plan.r_name, python_name)),
    )


def _why_hollow(trials: Sequence[Trial]) -> str:
    errors = Counter(t.judged.r.message for t in trials if t.judged.r.ending is Ending.ERROR)
    usual = "".join(f" R's usual error was: {message}." for message, _ in errors.most_common(1))
    return (
        f"Almost no input gave values that could be compared.{usual} Say what kind each argument "
        "is, or take the kinds from real calls with --from."
    )
