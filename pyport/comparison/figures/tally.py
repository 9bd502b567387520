"""What the comparison of two panels has found so far, and how to describe it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from pyport.comparison.elements import check_elements, describe_outcome
from pyport.comparison.figures.model import Freedom, Layer, Panel
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, merged
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.values.vectors import Vector

# A value this small, against the largest of its column, is rounding noise: a residual of 1e-15.
NOISE = 1e-11
# Two iterative fits stop this far apart, against the largest value drawn: 1/200 of a pixel.
CONVERGENCE = 1e-5
MOST_SPOTS = 12
SIDES = Sides("R", "Python")


class Spot(NamedTuple):
    """A mark's place in a picture, from the left and from the bottom, from 0 to 1."""

    picture: bytes
    x: float
    y: float


@dataclass(frozen=True)
class MarkDifference(Difference):
    """A difference in a mark. `step` is the port's statement, and `column` what differs."""

    spots: tuple[Spot, ...] = field(default=(), repr=False, compare=False)
    step: int = -1
    column: str = ""


@dataclass
class Tally:
    """The findings on two `panels`. `names` are the names of the categories on each axis."""

    panels: Sides[Panel]
    path: Path
    tolerance: Tolerance
    where: str = ""  # which panel, if there are several
    freedom: Freedom = Freedom.NONE
    names: Sequence[Mapping[float, str]] = ({}, {})
    results: list[Result] = field(default_factory=list)
    is_trial: bool = False  # whether it is only asked if they agree. Describing a mark is slow

    def fresh(self, **changes: Any) -> "Tally":
        """An empty copy for an attempt, whose results the caller may then `take`."""
        return replace(self, results=[], **changes)

    def take(self, attempt: "Tally") -> None:
        self.results += attempt.results

    @property
    def result(self) -> Result:
        return merged(self.results)

    @property
    def is_iterative(self) -> bool:
        return Freedom.CONVERGENCE in self.freedom

    @property
    def differs(self) -> bool:
        return any(result.differences for result in self.results)

    def note(self, part: str) -> None:
        """Record a part that was not compared, but is covered by what was."""
        self.results.append(Result(uncompared=(part,)))

    def leave(self, part: str) -> None:
        """Record a part as unchecked."""
        self.results.append(Result(unchecked=(self.where + part,)))

    def differ(
        self,
        message: str,
        step: int = -1,
        spots: Iterable[Spot] = (),
        kind: str = "shape",
        column: str = "",
    ) -> None:
        found = MarkDifference(
            self.path.code,
            kind,
            self.where + message,
            place=self.path,
            spots=(*spots,),
            step=step,
            column=column,
        )
        self.results.append(Result((found,), digits=0))

    def margin(self, values: np.ndarray) -> float:
        """How near two values of this column must be to count as equal."""
        largest = np.abs(values).max(where=np.isfinite(values), initial=0)
        is_loose = self.is_iterative and self.tolerance.to_convergence
        return float(largest) * (CONVERGENCE if is_loose else NOISE)

    def wrong(self, values: Sides[np.ndarray], margin: np.ndarray | float = 0.0) -> np.ndarray:
        """Compare values and count them. Return the positions of those that differ."""
        size = np.abs(values.r).max(where=np.isfinite(values.r), initial=0)
        slack = np.broadcast_to(self.margin(values.r) + margin, values.r.shape)
        noise = np.broadcast_to(size * NOISE, slack.shape) if self.is_iterative else slack
        r = Vector("double", values.r, noise=noise, slack=slack)
        found = check_elements(Vector("double", values.python), r, self.tolerance)
        counted = Result((), values.r.size, found.digits, converged=found.converged)
        self.results.append(counted)
        return found.wrong

    def differ_in(
        self, values: Sides[np.ndarray], wrong: np.ndarray, marks: "Marks", part: str = ""
    ) -> None:
        """Report the worst of the `wrong` values by the name of its mark, such as "bar 2023"."""
        if self.is_trial:
            return self.differ("", kind="values")
        r, python = values.map(lambda own: Vector("double", own))
        sized = describe_outcome(python, r, wrong, self.path, str)
        worst = sized.worst[0]
        at = int(worst.path)
        more = f", and {wrong.size - 1:,} more of {values.r.size:,}" * (wrong.size > 1)
        said = f"{marks.name(at)}{part}: {worst.r} in R against {worst.python} in Python{more}"
        shown = [at, *(int(row) for row in wrong[: MOST_SPOTS - 1] if row != at)]
        found = MarkDifference(
            **{**vars(sized), "message": self.where + said, "worst": (), "sample": ()},
            spots=tuple(spot for row in shown for spot in marks.spots(row)),
            step=marks.step(at),
            column=marks.column,
        )
        return self.results.append(Result((found,), digits=0))

    def spell(self, axis: int, value: float) -> str:
        if value in self.names[axis]:
            return self.names[axis][value]
        if any(panel.axes[axis].is_time for panel in self.panels) and abs(value) < 1e6:
            return str(np.datetime64(round(value * 86400), "s")).removesuffix("T00:00:00")
        return f"{value:.6g}"

    def spot(self, side: int, layer: Layer, row: int, column: str = "y") -> list[Spot]:
        """A mark's place in its picture, as a list of one. Empty if there is no picture."""
        panel, own = self.panels[side], layer.columns
        if self.is_trial or not (panel.picture and panel.frame and len(layer)):
            return []
        names = ("x", "left"), (column if column != "x" else "y", "y", "high")
        values = [
            next((own[f"own {n}"][row] for n in ns if f"own {n}" in own), None) for ns in names
        ]
        if "own right" in own:
            values[0] = (own["own left"][row] + own["own right"][row]) / 2
        place = []
        for at, value in enumerate(values[:: -1 if layer.is_flipped else 1]):
            axis, (start, end) = panel.axes[at], panel.frame[at::2]
            low, high = axis.scaled(np.array(axis.limits))
            with np.errstate(all="ignore"):
                share = 0.5 if value is None else (axis.scaled(value) - low) / (high - low)
            place.append(start + (end - start) * float(np.clip(np.nan_to_num(share), 0, 1)))
        return [Spot(panel.picture, *place)]


class Marks:
    """Names and locates compared marks, given their positions among the values."""

    column = ""

    def name(self, at: int) -> str:
        raise NotImplementedError

    def spots(self, at: int) -> list[Spot]:
        raise NotImplementedError

    def step(self, at: int) -> int:
        raise NotImplementedError


def plural(noun: str) -> str:
    return {"box": "boxes", "density": "densities"}.get(noun, f"{noun}s")
