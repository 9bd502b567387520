"""The vocabulary of a recipe's `when`. A condition takes the values of the holes that it names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.diagnosis.recipes.kinds import numbers
from pyport.values import lazy_pandas as pd

_ROUNDING = 1e-9  # values this close may be the same but for rounding
_WORST_CONDITION = 1e6  # of a matrix, past which two algorithms no longer share eight digits


@dataclass(frozen=True)
class Condition:
    """In `text`, `{all}` lists the holes and `{0}` is the first."""

    text: str
    holds: Callable[..., Any]


def _each(text: str, holds: Callable[[Any], Any]) -> Condition:
    return Condition(text, lambda *values: all(holds(value) for value in values))


def _every(text: str, holds: Callable[[np.ndarray], Any]) -> Condition:
    """Of each number that is not missing."""
    return _each(text, lambda value: np.all(holds(_present(value))))


def _present(value: Any) -> np.ndarray:
    found = numbers(value).ravel()
    return found[~np.isnan(found)]


def _has_gaps(value: Any) -> bool:
    return bool(np.any(pd.isna(np.asarray(value, object))))


def _is_untied(*values: Any) -> bool:
    joined = np.concatenate([_present(value) for value in values])
    return len(np.unique(joined)) == len(joined)


def _varies(value: Any) -> bool:
    columns = numbers(value).reshape(len(value), -1).T
    return all(np.ptp(own) > _ROUNDING * np.abs(own).max() for own in map(_present, columns))


def _varies_together(*values: Any) -> bool:
    rows = np.column_stack([*map(numbers, values)])
    return _varies(rows[~np.isnan(rows).any(axis=1)])


def _are_aligned(*values: Any) -> bool:
    shapes = {np.shape(value) for value in values} - {()}
    labelled = [value for value in values if pd.is_series(value) or pd.is_frame(value)]
    return len(shapes) < 2 and all(
        ours.equals(theirs)
        for other in labelled[1:]
        for ours, theirs in zip(labelled[0].axes, other.axes, strict=True)
    )


def _is_near_whole(values: np.ndarray) -> np.ndarray:
    return np.abs(values - np.round(values)) <= _ROUNDING


def _has_no_halves(x: Any, digits: int) -> bool:
    return not _is_near_whole(_present(x) * 10.0**digits + 0.5).any()


def _is_off_steps(x: Any, probs: Any) -> bool:
    places = 2 * len(x) * _present(probs)
    return not np.any(_is_near_whole(places) & (places != np.round(places)))


def _has_full_rank(m: Any) -> bool:
    m = numbers(m)
    scaled = m / np.linalg.norm(m, axis=0)
    return len(m) >= m.shape[1] and np.linalg.cond(scaled) < _WORST_CONDITION


def _are_groups_usable(y: Any, g: Any) -> bool:
    parts = [part for _, part in pd.Series(numbers(y)).groupby(np.asarray(g, object))]
    return all(part.nunique() > 1 for part in parts)


def _uses_every_level(*groups: Any) -> bool:
    """In the rows that are complete."""
    rows = pd.DataFrame({at: pd.Categorical(g) for at, g in enumerate(groups)}).dropna()
    return all(rows[at].value_counts().all() for at in rows)


def _is_definite(m: Any) -> bool:
    return _is_symmetric(m) and np.linalg.eigvalsh(numbers(m))[0] > 0 and _has_full_rank(m)


def _is_symmetric(m: Any) -> bool:
    return np.allclose(numbers(m), numbers(m).T, rtol=1e-12, atol=0)


def _has_simple_roots(coefficients: Any) -> bool:
    roots = np.roots(numbers(coefficients)[::-1])
    apart = np.abs(roots[:, None] - roots)[np.triu_indices(len(roots), 1)]
    return bool(np.all(apart > 1e-3 * np.abs(roots).max()))


def _are_merges_clear(gaps: Any, method: str) -> bool:
    """Whether no cluster is ever equally near two others when it is joined to one."""
    from scipy.cluster import hierarchy
    from scipy.spatial import distance

    # R's "ward.D" updates the distances as "ward.D2" does their squares.
    apart = distance.squareform(numbers(gaps) ** (2 if method == "ward.D2" else 1))
    own = {"ward.D": "ward", "ward.D2": "ward", "mcquitty": "weighted"}.get(method, method)
    merges = hierarchy.linkage(numbers(gaps) ** (0.5 if method == "ward.D" else 1), own)
    np.fill_diagonal(apart, np.inf)
    rows, sizes = [*range(len(apart))], np.ones(len(apart))
    for first, second in merges[:, :2].astype(int):
        a, b = rows[first], rows[second]
        if np.sum(apart[[a, b]] <= apart[a, b] * (1 + _ROUNDING)) > 2:
            return False
        weights = sizes[[a, b], None] + (sizes if own == "ward" else 0)
        sums = (weights * apart[[a, b]]).sum(axis=0)
        apart[a] = apart[:, a] = {
            "complete": apart[[a, b]].max(axis=0),
            "average": sums / (sizes[a] + sizes[b]),
            "weighted": apart[[a, b]].mean(axis=0),
            "ward": (sums - sizes * apart[a, b]) / (sizes[a] + sizes[b] + sizes),
        }[own]
        apart[b] = apart[:, b] = np.inf
        sizes[a] += sizes[b]
        rows.append(a)
    return True


def _is_cut_clear(gaps: Any, k: int) -> bool:
    from scipy.cluster import hierarchy

    heights = hierarchy.linkage(numbers(gaps), "complete")[:, 2]
    return k == 1 or (k <= len(heights) and heights[-k] < heights[1 - k])


def _design(formula: str, data: Any) -> Any:
    import statsmodels.formula.api as smf

    return smf.ols(formula, data)


def _is_estimable(model: Any) -> bool:
    """With two degrees of freedom left, as a fit that leaves out one row needs."""
    weighted, response = model.wexog, model.wendog
    return len(weighted) > weighted.shape[1] + 1 and _has_full_rank(
        np.column_stack([weighted, response])
    )


def _has_no_lone_rows(fit: Any) -> bool:
    """Whether it stays estimable without any one row."""
    both = np.linalg.qr(np.column_stack([fit.model.wexog, fit.model.wendog]))[0]
    return bool(np.all((both**2).sum(axis=1) < 1 - 1 / _WORST_CONDITION))


def _is_unseparated(formula: str, data: Any) -> bool:
    """The likelihood has a maximum unless some direction only ever raises it."""
    from scipy.optimize import linprog

    model = _design(formula, data)
    y, x = model.endog, model.exog
    signs = np.where(y == 0, -1, (y == 1) & np.isin(y, (0, 1)).all())
    pushed, held = (signs[:, None] * x)[signs != 0], x[signs == 0]
    zeros = np.zeros(len(pushed)), np.zeros(len(held))
    best = linprog(-pushed.sum(axis=0), -pushed, zeros[0], held, zeros[1], bounds=(-1, 1))
    return bool(best.fun > -1 / _WORST_CONDITION)


def _is_overdispersed(formula: str, data: Any) -> bool:
    import statsmodels.formula.api as smf

    fit = smf.negativebinomial(formula, data).fit(method="newton", disp=0)
    return bool(fit.mle_retvals["converged"] and fit.params["alpha"] > 0.01)


def _keeps_order(model: Any) -> bool:
    """patsy puts factors before numbers, and R keeps the order of the formula."""
    if not hasattr(model, "formula"):
        return True
    written = [term.strip() for term in re.split(r"[+*]", model.formula.partition("~")[2])]
    names = (re.sub(r"\[.*?\]", "", name) for name in model.exog_names if name != "Intercept")
    fitted = [*dict.fromkeys(names)]
    by_degree = sorted(fitted, key=lambda term: term.count(":"))
    return fitted == by_degree and [t for t in fitted if t in written] == written


def _is_portable(pattern: str) -> bool:
    """No POSIX class, no backslash in brackets, and only the escapes that both know."""
    rest = re.sub(r"\\[^\w<>]|\\[dDsSwWt]|\[\^?[^][\\]+\]", "", pattern)
    return not re.search(r"[\\\[]|\(\?|[*+?}][?+]|\{,", rest)


def _is_unambiguous(pattern: str, s: Any) -> bool:
    """Python takes the first alternative that matches, and R the longest."""
    for text in s.dropna().unique():
        for found in re.finditer(pattern, text):
            left = len(text) - found.end()
            longer = re.compile(rf"(?:{pattern})(?![\s\S]{{{left}}})")
            if not found[0] or longer.match(text, found.start()):
                return False
    return True


def _are_groups_there(pattern: str, replacement: str) -> bool:
    escaped = re.findall(r"\\(\d*)", replacement)
    return all(len(own) == 1 and 0 < int(own) <= re.compile(pattern).groups for own in escaped)


def _all_text(value: Any) -> str:
    return value if isinstance(value, str) else "".join(pd.Series(value).dropna())


def _is_written_as(form: str) -> Callable[[Any], bool]:
    return lambda s: all(re.fullmatch(form, text) for text in s.dropna())


CONDITIONS = {
    "complete": _each("no missing values in {all}", lambda v: not _has_gaps(v)),
    "finite": _every("no infinite values in {all}", np.isfinite),
    "positive": _every("{all} above 0", lambda v: v > 0),
    "nonnegative": _every("{all} not below 0", lambda v: v >= 0),
    "nonzero": _every("{all} not 0", lambda v: v != 0),
    "between": Condition(
        "{0} from {1} to {2}", lambda v, a, b: np.all((_present(v) >= a) & (_present(v) <= b))
    ),
    "whole": _every("only whole numbers in {all}", lambda v: v == np.round(v)),
    "interior": _every("{all} above 0 and below 1", lambda v: (v > 0) & (v < 1)),
    "odd": _every("{all} odd", lambda v: v % 2 == 1),
    "above": Condition("{0} above {1}", lambda a, b: np.all(numbers(a) > numbers(b))),
    "at_most": Condition("{0} at most {1}", lambda a, b: np.all(numbers(a) <= numbers(b))),
    "longer": Condition("{0} longer than {1}", lambda v, least: len(v) > least),
    "shorter": Condition("fewer than {1} values in {0}", lambda v, most: len(v) < most),
    "wider": Condition("more than {1} columns in {0}", lambda m, least: np.shape(m)[1] > least),
    "no_shorter": Condition("{0} at least as long as {1}", lambda a, b: len(a) >= len(b)),
    "cycles": Condition("{0} longer than twice {1}", lambda v, k: len(v) > 2 * k),
    "multiple": Condition("a multiple of {1} values in {0}", lambda v, k: len(v) % k == 0),
    "same_length": Condition("{all} of one length", lambda *v: len({*map(len, v)}) == 1),
    "aligned": Condition("the same shape and index for {all}, single numbers apart", _are_aligned),
    "per_column": Condition(
        "one {1} for each column of {0}", lambda m, v: np.shape(m)[1] == len(v)
    ),
    "untied": Condition("no ties in {all}", _is_untied),
    "varied": _each("some spread in {all}", _varies),
    "varied_together": Condition("some spread in the complete rows of {all}", _varies_together),
    "unequal": Condition(
        "{all} not all one value", lambda *v: np.ptp(np.concatenate([*map(_present, v)]))
    ),
    "differ": Condition(
        "{0} not the same as {1} throughout", lambda a, b: _present(numbers(a) - numbers(b)).any()
    ),
    "increasing": _each("{all} increasing", lambda v: np.all(np.diff(numbers(v)) > 0)),
    "within": Condition(
        "{0} within the range of {1}",
        lambda at, v: np.min(v) <= _present(at).min() and _present(at).max() <= np.max(v),
    ),
    "no_halves": Condition("no {0} halfway between two roundings to {1} digits", _has_no_halves),
    "off_steps": Condition(
        "no len({0}) * {1} that misses a whole number or a half only by rounding", _is_off_steps
    ),
    "off_end": Condition(
        "no {0} at {1}", lambda x, end: not np.isclose(numbers(x), numbers(end), _ROUNDING).any()
    ),
    "last_apart": _each(
        "the two largest of {all} more than 1% of its range apart",
        lambda x: np.diff(np.sort(numbers(x)))[-1] > 0.01 * np.ptp(numbers(x)),
    ),
    "two_by_two": _each("{all} 2 by 2", lambda v: np.shape(v) == (2, 2)),
    "margins": _each(
        "no empty row or column in {all}",
        lambda v: all(numbers(v).sum(axis=axis).all() for axis in (0, 1)),
    ),
    "symmetric": _each("{all} symmetric", _is_symmetric),
    "definite": _each("{all} positive definite", _is_definite),
    "spanning": _each(
        "independent columns in {all} once centred",
        lambda m: _has_full_rank(numbers(m) - numbers(m).mean(axis=0)),
    ),
    "simple_roots": _each("no repeated roots", _has_simple_roots),
    "wide_span": Condition("ten or more points in a span", lambda x, span: len(x) * span >= 10),
    "quartiles_apart": _each(
        "unequal quartiles of {all}", lambda v: np.ptp(np.quantile(numbers(v), [0.25, 0.75]))
    ),
    "full_rank": _each("independent columns in {all}", _has_full_rank),
    "usable_groups": Condition("some spread of {0} in each group of {1}", _are_groups_usable),
    "used_levels": Condition("a complete row for each level of {all}", _uses_every_level),
    "clear_merges": Condition("no tie in {0} that decides which clusters join", _are_merges_clear),
    "clear_cut": Condition("no tied heights where the tree is cut into {1}", _is_cut_clear),
    "estimable": Condition(
        "no aliased term and no perfect fit",
        lambda *v: _is_estimable(v[0].model if len(v) == 1 else _design(*v)),
    ),
    "factors_first": Condition(
        "factors before numbers in the formula",
        lambda *v: _keeps_order(v[0].model if len(v) == 1 else _design(*v)),
    ),
    "unseparated": Condition("no separation", _is_unseparated),
    "overdispersed": Condition("a fit that converges to an alpha above 0.01", _is_overdispersed),
    "unweighted": _each("no weights", lambda fit: np.all(getattr(fit.model, "weights", 1) == 1)),
    "no_zero_weights": _each("no zero weights", lambda f: np.all(getattr(f.model, "weights", 1))),
    "no_lone_rows": _each("no row on which the fit hinges", _has_no_lone_rows),
    "portable": _each("no POSIX class or other syntax of only R or Python in {all}", _is_portable),
    "one_class": _each(
        "{all} one pair of brackets with common POSIX classes, perhaps with a +",
        lambda v: re.fullmatch(
            r"\[\^?(\[:(alpha|digit|alnum|upper|lower|space|punct):\]|[\w .,])+\]\+?", v
        ),
    ),
    "unambiguous": Condition(
        "no match of {0} in {1} that is empty or could be longer", _is_unambiguous
    ),
    "ascii": _each("only ASCII in {all}", lambda v: _all_text(v).isascii()),
    "ascii_classes": Condition(
        "only ASCII in {1} if {0} has a class of letters, digits or spaces",
        lambda pattern, s: not re.search(r"\\[dDsSwW]", pattern) or _all_text(s).isascii(),
    ),
    "simple_case": _each(
        "no letter in {all} whose other case is not always one letter",
        lambda s: all(len(c.upper() + c.lower()) == 2 and c != "Σ" for c in {*_all_text(s)}),
    ),
    "groups_exist": Condition("no backslash in {1} but for a group of {0}", _are_groups_there),
    "one_line": _each("no line breaks in {all}", lambda v: "\n" not in _all_text(v)),
    "no_escapes": _each("no backslash in {all}", lambda v: "\\" not in v),
    "iso_dates": _each("{all} all like 2021-12-31", _is_written_as(r"\d{4}-\d\d?-\d\d?")),
    "day_first": _each("{all} all like 31/12/2021", _is_written_as(r"\d\d?/\d\d?/\d{4}")),
}
