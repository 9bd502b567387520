"""Compare two aligned vectors element by element."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyport.comparison.closeness import near
from pyport.comparison.noise import is_noise
from pyport.comparison.paths import Path
from pyport.comparison.reshaping import plain_values
from pyport.comparison.result import ALL_DIGITS, Difference, Element, count_of, round_up
from pyport.comparison.tolerance import Tolerance
from pyport.values.vectors import NUMBERS, Vector, label_text

# Blocks that fit the processor's cache, so that memory stays flat however long the vectors are.
_BLOCK = 1 << 15
_WORST_SHOWN = 5
_SAMPLED = 400
# R holds a time as a double, which at today's dates resolves a quarter of a microsecond.
_TIME_RESOLUTION = np.timedelta64(500, "ns")


@dataclass(frozen=True)
class Outcome:
    wrong: np.ndarray  # flat positions
    digits: float
    near_zero: int = 0
    rounding: float = 0.0
    converged: int = 0


def comparable(python: Vector, r: Vector) -> tuple[Vector, Vector] | None:
    """Both flat and of kinds that can be set side by side, or None if they cannot be."""
    python, r = (vector.rearranged(np.ravel) for vector in (python, r))
    if r.value_labels and python.kind in ("text", "factor"):
        labels = {label_text(code): label for code, label in r.value_labels}
        if not {*labels.values()}.isdisjoint(plain_values(python).tolist()):
            codes = _as_text(r)
            r = replace(codes, values=np.array([labels.get(c, c) for c in codes.values], object))
    kinds = {python.kind, r.kind}
    if "factor" in kinds:
        return _as_text(python), _as_text(r)
    if len(kinds) == 1 or kinds <= set(NUMBERS):
        return python, r
    # A vector that is all NA has no type worth the name: R's plain NA is logical.
    if r.is_missing().all() and not r.is_true_nan().any():
        return python, _gaps_like(python)
    if python.is_missing().all():
        return _gaps_like(r), r
    return None


def largest_magnitude(vector: Vector) -> float:
    if vector.kind not in NUMBERS:
        return 0.0
    flat, largest = vector.values.ravel(), 0.0
    for start in range(0, flat.size, _BLOCK):
        sizes = np.abs(_numbers(flat[start : start + _BLOCK]))
        peak = sizes.max()
        largest = max(largest, peak if peak < np.inf else sizes[sizes < np.inf].max(initial=0))
    return float(largest)


def column_scales(vector: Vector) -> np.ndarray:
    """The largest magnitude in each column of a matrix, or in the whole of anything else."""
    if vector.values.ndim != 2 or vector.kind not in NUMBERS or not vector.values.size:
        return np.array([largest_magnitude(vector)])
    scales = np.zeros(vector.values.shape[1])
    step = max(1, _BLOCK // scales.size)
    for start in range(0, len(vector.values), step):
        sizes = np.abs(_numbers(vector.values[start : start + step]))
        scales = np.maximum(scales, sizes.max(axis=0, where=sizes < np.inf, initial=0))
    return scales


def check_elements(
    python: Vector, r: Vector, tolerance: Tolerance, scales: np.ndarray | None = None
) -> Outcome:
    """`scales` are recycled along the elements. Without them nothing is assumed to be noise."""
    counts = {python.kind, r.kind} == {"integer"} and _display_error(python, r, slice(0)) is None
    if python.kind in NUMBERS and not counts:
        return _check_numbers(python, r, tolerance, scales)
    gaps = python.is_missing(), r.is_missing()
    if python.kind in ("time", "duration"):
        unequal = np.abs(python.values - r.values) > _TIME_RESOLUTION
    else:
        unequal = np.asarray(python.values != r.values, dtype=bool)
    wrong = np.flatnonzero((gaps[0] != gaps[1]) | (unequal & ~gaps[0]))
    return Outcome(wrong, 0.0 if wrong.size else ALL_DIGITS)


def digits_agreed(python: float, r: float, tolerance: Tolerance) -> float | None:
    """For two doubles that are plainly close, which needs no arrays. Otherwise None."""
    if python == r:
        return ALL_DIGITS
    if tolerance.exact or not abs(python - r) <= tolerance.rtol * abs(r) < math.inf:
        return None
    return _digits(abs(python - r) / abs(r))


def _digits(relative_error: float) -> float:
    return -math.log10(min(max(relative_error, 1e-16), 1)) + 0.0


def describe_outcome(
    python: Vector,
    r: Vector,
    wrong: np.ndarray,
    path: Path,
    path_of: Callable[[int], str],
    row_of: Callable[[int], str] | None = None,
) -> Difference:
    """`row_of` gives the keys of a row, for a column of a table that has some."""
    total = python.values.size
    message = f"{wrong.size:,} of {total:,} values differ" if total > 1 else "the values differ"
    by_key = f"differs in {wrong.size:,} of {count_of(total, 'row')}"
    if python.kind not in NUMBERS:
        message = f"{by_key}, first at {row_of(wrong[0])}" if row_of else message
        worst = [Element(path_of(at), *_shown(python, r, at)) for at in wrong[:_WORST_SHOWN]]
        found = Difference(path.code, "values", message, wrong.size, tuple(worst), place=path)
        if python.kind not in ("time", "duration"):
            return found
        seconds = np.abs(python.values[wrong] - r.values[wrong]) / np.timedelta64(1, "s")
        return replace(found, diff=_finite(seconds.max()))
    in_python, in_r = (_doubles(vector, wrong) for vector in (python, r))
    with np.errstate(all="ignore"):
        gap = np.abs(in_python - in_r)
        relative = gap / np.abs(in_r)
    ranked = np.nan_to_num(relative, nan=np.inf, posinf=np.inf)
    top = np.argpartition(-ranked, min(_SAMPLED // 4, ranked.size) - 1)[: _SAMPLED // 4]
    top = top[np.lexsort((top, -ranked[top]))]
    # The largest difference may be a small part of its value, and be the one beyond a `max_diff`.
    listed = top[:_WORST_SHOWN].tolist()
    if gap.max() > gap[listed].max():
        listed[-1] = gap.argmax()
    worst = [
        Element(path_of(wrong[at]), *_shown(python, r, wrong[at]), _finite(relative[at]))
        for at in listed
    ]
    message = f"{by_key}, worst at {row_of(wrong[top[0]])}" if row_of else message
    # No tolerance applies to whole numbers, so none would have passed.
    tolerable = not _held_exact(python, r, in_python, in_r).any()
    bounds = [_finite(errors.max()) if tolerable else None for errors in (relative, gap)]
    rtol, atol = (round_up(bound) if bound else None for bound in bounds)
    picked = np.union1d(wrong[top], np.linspace(0, total - 1, min(total, _SAMPLED), dtype=np.intp))
    points = (picked.tolist(), *(_doubles(vector, picked).real.tolist() for vector in (python, r)))
    sample = tuple(zip(*points, strict=True))
    found = Difference(
        path.code, "values", message, wrong.size, tuple(worst), rtol, atol, None, sample, path
    )
    return replace(found, diff=_finite(gap.max()), rel_diff=_finite(relative.max()))


def _check_numbers(
    python: Vector, r: Vector, tolerance: Tolerance, scales: np.ndarray | None
) -> Outcome:
    wrong, worst, near_zero, rounding = [np.empty(0, np.intp)], 0.0, 0, 0.0
    converged = 0
    rtol, atol = (0, 0) if tolerance.exact else (tolerance.rtol, tolerance.atol)
    all_doubles = "integer" not in (python.kind, r.kind)
    with np.errstate(all="ignore"):
        for start in range(0, python.values.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            in_python, in_r = _doubles(python, block), _doubles(r, block)
            gap, size = np.abs(in_python - in_r), np.abs(in_r)
            relative = gap / size
            # NaN, from gaps, infinities and zeros, fails this and takes the careful way.
            if (peak := relative.max()) <= rtol and all_doubles:
                worst = max(worst, peak)
                continue
            same = (in_python == in_r) | (np.isnan(in_python) & np.isnan(in_r))
            if tolerance.strict_na:
                kinds = [
                    side.rearranged(lambda a, b=block: a[b]).is_true_nan() for side in (python, r)
                ]
                same &= kinds[0] == kinds[1]
            close, margin = near(in_python, in_r, rtol, atol), np.full(gap.shape, float(atol))
            noise = np.zeros(gap.shape, bool)
            if scales is not None:
                columns = np.arange(start, start + gap.size) % scales.size
                noise = is_noise(in_python, in_r, scales[columns])
            if r.noise is not None:
                noise |= gap <= r.noise[block]
            if python.noise is not None:
                # An unsteady port is not excused from a value that R holds steadily.
                noise |= (gap <= python.noise[block]) & (r.noise is None or size <= r.noise[block])
            noise &= ~same & ~close & (not tolerance.exact)
            if not all_doubles:
                loose = ~_held_exact(python, r, in_python, in_r)
                same &= _same_wide_integers(python.values[block], r.values[block], size)
                close, noise = close & loose, noise & loose
            failed = ~(same | close | noise)
            if r.slack is not None and tolerance.to_convergence and not tolerance.exact:
                margin += r.slack[block]
                converged += int((stopped := failed & near(in_python, in_r, rtol, margin)).sum())
                failed &= ~stopped
            if (error := _display_error(python, r, block)) is not None and not tolerance.exact:
                as_shown = failed & near(in_python, in_r, rtol, margin + error) & (error > 0)
                rounding = max(rounding, float(error[as_shown].max(initial=0)))
                failed &= ~as_shown
            wrong.append(start + np.flatnonzero(failed))
            near_zero += int(noise.sum())
            errors = relative[~same & ~noise]
            worst = max(worst, np.where(errors > 0, errors, 1.0).max(initial=0))
    digits = ALL_DIGITS if worst == 0 and not near_zero else _digits(worst)
    return Outcome(np.concatenate(wrong), digits, near_zero, rounding, converged)


def _display_error(python: Vector, r: Vector, block: slice) -> np.ndarray | None:
    errors = [side.display_error[block] for side in (python, r) if side.display_error is not None]
    if len(errors) < 2:
        return errors[0] if errors else None
    # Two numbers that were rounded alike and still differ do not stand for the same one.
    return np.asarray(np.where(errors[0] == errors[1], 0, errors[0] + errors[1]))


def _held_exact(python: Vector, r: Vector, in_python: np.ndarray, in_r: np.ndarray) -> np.ndarray:
    """An integer against a whole double is a count against a count."""
    if "integer" not in (python.kind, r.kind):
        return np.zeros(in_python.shape, bool)
    return (in_python == np.round(in_python)) & (in_r == np.round(in_r))


def _same_wide_integers(python: np.ndarray, r: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Past 2**53 an integer can round to a double that it doesn't equal."""
    same, wide = np.ones(size.shape, bool), size >= 2**53
    same[wide] = python[wide].astype(object) == r[wide].astype(object)
    return same


def _numbers(values: np.ndarray) -> np.ndarray:
    return values.astype(np.complex128 if values.dtype.kind == "c" else np.float64, copy=False)


def _doubles(vector: Vector, where: Any) -> np.ndarray:
    values = _numbers(vector.values[where])
    return values if vector.missing is None else np.where(vector.missing[where], np.nan, values)


def _as_text(vector: Vector) -> Vector:
    values = plain_values(vector)
    if vector.kind not in ("factor", "text"):
        values = np.array([label_text(value) for value in vector.values.tolist()], dtype=object)
    return Vector("text", values, vector.is_missing())


def _gaps_like(vector: Vector) -> Vector:
    if vector.kind in ("double", "complex", "time", "duration"):
        gap = "NaT" if vector.kind in ("time", "duration") else np.nan
        return replace(vector, values=np.full_like(vector.values, gap), nan_is_na=True)
    return replace(vector, missing=np.ones(vector.values.shape, bool))


def _finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


def _shown(python: Vector, r: Vector, at: int) -> tuple[str, str]:
    """Seven digits, as R prints, or as many more as it takes to see them differ."""
    cells = [vector.rearranged(lambda array: array[at : at + 1]) for vector in (python, r)]
    for digits in range(7, 18):
        if _spell(cells[0], digits - 1) != _spell(cells[1], digits - 1):
            break
    return _spell(cells[0], digits), _spell(cells[1], digits)


def _spell(cell: Vector, digits: int) -> str:
    if cell.is_missing()[0]:
        return "NaN" if cell.is_true_nan()[0] else "NA"
    value = cell.values[0]
    if cell.kind in ("double", "complex"):
        return f"{value.item():.{digits}g}"
    if cell.kind == "text":
        return repr(str(value)) if len(value) <= 80 else f"{value[:80]!r}... ({len(value)} long)"
    return str(value)
