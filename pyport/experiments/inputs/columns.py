"""What each column of a data set is, and so how it may change."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pyport.comparison.vocabulary import key

MOST_LEVELS = 12  # a number that takes no more values, and each often, stands for a group
_MOST_DECIMALS = 9
_KEY_WORDS = {"id", "key", "code", "no", "nr", "index", "zip", "postcode", "fips", "serial", "row"}
_CYCLE_WORDS = {"month", "quarter", "hour", "weekday", "dow", "season", "mon", "qtr"}
_TIME_WORDS = {"year", "yr", "week", "day", "date", "time", "t", "period", "wave", "visit", "step"}
_TIME_WORDS |= {"timestamp", "epoch", *_CYCLE_WORDS}
# A file may hold numbers as large as 1e308. What overflows is then no gap, range or nudge to use.
ignoring_overflow = np.errstate(over="ignore", invalid="ignore")


@dataclass(frozen=True, eq=False)
class DataColumn:
    name: str
    values: np.ndarray

    @cached_property
    def key(self) -> str:
        """The column's name, normalised as `mentions` does."""
        return key(self.name)

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower())

    @cached_property
    def _factors(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(self.values)

    @property
    def codes(self) -> np.ndarray:
        """The place of each value among the `levels`, and -1 where it is missing."""
        return self._factors[0]

    @property
    def levels(self) -> np.ndarray:
        return self._factors[1]

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    @property
    def is_number(self) -> bool:
        return self.values.dtype.kind == "f" and len(self.levels) > 0

    @property
    def is_date(self) -> bool:
        return self.values.dtype.kind == "M" and len(self.levels) > 0

    @cached_property
    def is_text(self) -> bool:
        return {*map(type, self.levels[:100])} == {str}

    @property
    def is_unique(self) -> bool:
        return len(self.levels) == len(self.values)

    @property
    def is_balanced(self) -> bool:
        """Whether the column splits the rows into groups of equal size."""
        return len(self.levels) > 1 and not self.is_unique and not np.ptp(self.counts)

    @cached_property
    def decimals(self) -> int | None:
        """The fewest decimals that hold all its numbers. None if they have a double's precision."""
        numbers = self.levels[np.isfinite(self.levels)]
        given = range(_MOST_DECIMALS + 1)
        likely = (at for at in given if (numbers[:100].round(at) == numbers[:100]).all())
        return next((at for at in likely if (numbers.round(at) == numbers).all()), None)

    @cached_property
    def step(self) -> float:
        """The unit that all its numbers are multiples of, such as 0.25. 0 if there is none."""
        numbers = self.levels[np.isfinite(self.levels)] * 10.0 ** (self.decimals or 0)
        if self.decimals is None or np.abs(numbers).max(initial=0) > 2**53:
            return 0.0
        # A few numbers share a factor by chance.
        factor = np.gcd.reduce(numbers.round().astype(np.int64)) if len(numbers) > 5 else 1
        return float(factor / 10**self.decimals)

    def rounded(self, numbers: np.ndarray) -> np.ndarray:
        """Round numbers to this column's precision."""
        if not self.step:
            return np.array([*map("%.12g".__mod__, numbers.tolist())], float)
        return np.asarray(
            (np.round(numbers / self.step) * self.step).round(self.decimals or 0) + 0.0
        )

    @cached_property
    def is_monotone(self) -> bool:
        """Whether the values rise or fall steadily, allowing for a restart in each group."""
        steps = np.diff(self.values[self.codes >= 0].astype(float))
        up, down = (steps > 0).sum(), (steps < 0).sum()
        return bool(up + down >= 3 and min(up, down) <= 0.1 * (up + down))

    @cached_property
    def is_regular(self) -> bool:
        """Whether its distinct values are evenly spaced. Months are, and working days nearly."""
        gaps = np.diff(np.sort(self.levels).astype(float))
        return bool(gaps.size > 1 and np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.11) >= 0.75)

    @property
    def is_cycle(self) -> bool:
        return self.is_number and not _CYCLE_WORDS.isdisjoint(self.words[-1:])

    @cached_property
    def is_time(self) -> bool:
        """Whether the column holds points in time, as opposed to durations."""
        if not self.is_number or _TIME_WORDS.isdisjoint(self.words[-1:]):
            return self.is_date
        is_run = self.is_regular and (self.is_unique or self.is_balanced)
        return (
            is_run
            or self.is_monotone
            or (self.is_cycle and self.step >= 1)
            or "year" in self.words[-1:]
        )

    @property
    def is_named_as_key(self) -> bool:
        ends = {*self.words[:1], *self.words[-1:]}
        return not self.words or not ends.isdisjoint(_KEY_WORDS - {"no"}) or self.words[-1] == "no"

    @cached_property
    def is_measurement(self) -> bool:
        """Whether the column is a measurement, and not a key, a time or a group's number."""
        if not self.is_number or len(self.levels) < 3 or self.is_time:
            return False
        if len(self.levels) <= MOST_LEVELS and self.counts.mean() >= 2:
            return False
        if self.is_unique and self.is_regular and self.is_monotone:
            return False
        if self.decimals != 0:
            return True
        # A code fills the runs of rows that belong together, or a range with no number left out.
        is_in_runs = (np.diff(self.codes) >= 0).all() and self.counts.mean() >= 2
        is_in_runs = is_in_runs or self.is_balanced
        is_numbering = self.is_unique and np.ptp(self.levels) < len(self.levels)
        is_named = self.is_named_as_key and not self.name.isdecimal()
        return not (is_named or is_in_runs or is_numbering or (self.is_unique and self.is_monotone))

    def determines(self, other: "DataColumn") -> bool:
        """Whether rows that are equal in this column are always equal in `other`."""
        seen = np.zeros(len(self.levels) + 1, other.codes.dtype)
        seen[self.codes] = other.codes
        return bool((seen[self.codes] == other.codes).all())


def combined(columns: list[DataColumn], length: int) -> np.ndarray:
    """A code for each row, equal for rows that are equal in all these columns."""
    codes = np.zeros(length, np.int64)
    for column in columns:
        codes = pd.factorize(codes * (len(column.levels) + 1) + column.codes)[0]
    return codes
