"""Which of R's values a variant gives that the statement as it stands does not."""

from collections.abc import Sequence

import numpy as np

from pyport.diagnosis.search.task import Gain, Task, Variant
from pyport.matching.columns import DISTINCTIVE_DIGITS, TracedColumn

_MOST_IN_PART = 60
# A target is held in some larger value, or has the same values in any order, or in the same.
_PART, _UNORDERED, _SAME = 1, 2, 3


class Gains:
    def __init__(self, task: Task, baseline: Sequence[TracedColumn]) -> None:
        self._targets, self._rtol = task.targets, task.rtol
        self._sizes = [column.size for column in baseline]
        self._before = [self._held(target.column, baseline) for target in task.targets]

    def of(self, columns: Sequence[TracedColumn], variant: Variant) -> Gain | None:
        changes = zip(self._targets, self._before, strict=True)
        # Any large value may hold R's somewhere, which counts only if the shapes stay the same.
        in_part = [column.size for column in columns] == self._sizes
        held = [
            (target, was, self._held(target.column, columns, in_part)) for target, was in changes
        ]
        gained = [(target, now) for target, was, now in held if now > was]
        if not gained or any(target.is_result and now < was for target, was, now in held):
            return None
        # A guess must give more than could come by luck. One value may be several targets.
        digits = {target.column.weight: target.column.digits for target, _ in gained}
        if variant.is_guess and sum(digits.values()) < DISTINCTIVE_DIGITS:
            return None
        # The translation of any of R's steps gives that step, wherever it is put.
        if variant.is_rewrite and not any(t.is_result or t.is_counterpart for t, _ in gained):
            return None
        whole = [target for target, now in gained if now == _SAME]
        # A right statement may be turned into some field of a fit, as squares into residuals.
        meant = [target for target in whole if target.is_counterpart or not target.is_field]
        is_as_wide = len(columns) == len(self._sizes)
        return Gain(
            is_as_wide + 2 * sum((1 + 9 * target.is_result) * now for target, now in gained),
            is_as_wide and any(target.is_result for target in whole),
            is_as_wide and any(target.is_counterpart for target in whole),
            sum(target.column.digits for target in meant) >= DISTINCTIVE_DIGITS
            and len(columns) >= len(self._sizes),
        )

    def _held(
        self, target: TracedColumn, columns: Sequence[TracedColumn], in_part: bool = True
    ) -> int:
        held = 0
        for column in columns:
            if column.size == target.size and target.equals(column, self._rtol):
                if target.equals(column, self._rtol, in_order=True):
                    return _SAME
                held = _UNORDERED
            elif (
                not held
                and (in_part or column.size < target.size)
                and self._is_part(target, column)
            ):
                held = _PART
        return held

    def _is_part(self, first: TracedColumn, second: TracedColumn) -> bool:
        part, whole = sorted((first, second), key=lambda column: column.size)
        if (
            part.size == whole.size
            or whole.size > _MOST_IN_PART
            or part.digits <= DISTINCTIVE_DIGITS
        ):
            return False
        if not (part.content.is_number and whole.content.is_number and whole.ordered.size):
            return False
        with np.errstate(invalid="ignore"):
            gaps = np.abs(part.ordered[:, None] - whole.ordered).min(axis=1)
        return bool((gaps <= self._rtol * np.abs(part.ordered) + part.error + whole.error).all())
