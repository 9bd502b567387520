"""The other data sets that two programs were tried on."""

from dataclasses import dataclass
from enum import StrEnum

from pyport.comparison.result import count_of
from pyport.comparison.sides import Sides
from pyport.sources.site import Site


class Outcome(StrEnum):
    AGREE = "agree"
    DIFFER = "differ"
    DROPPED = "dropped"


@dataclass(frozen=True)
class Tried:
    """One data set that was tried. `words` describe the change, and `kind` reveals no data."""

    kind: str
    words: str
    outcome: Outcome
    why_dropped: str = ""

    @property
    def sentence(self) -> str:
        return self.words[:1].upper() + self.words[1:]


@dataclass(frozen=True)
class OtherData:
    """The trials on other data. `change` is the smallest that shows a difference."""

    level: str
    trials: tuple[Tried, ...] = ()
    change: Tried | None = None
    unreached: Sides[tuple[Site, ...]] = Sides((), ())  # noqa: RUF009
    why_none: str = ""
    notes: tuple[str, ...] = ()
    is_owed: bool = False  # there are data to vary, but this system cannot do it

    def count(self, outcome: Outcome) -> int:
        return sum(trial.outcome is outcome for trial in self.trials)

    @property
    def extent(self) -> str:
        """The sentence that says on how many data sets two agreeing programs were compared."""
        if not (agreed := self.count(Outcome.AGREE)):
            return "Compared on one data set."
        return f"Compared on {agreed + 1} data sets: yours and {count_of(agreed, 'other')}."

    def remarks(self) -> list[str]:
        said = [*filter(None, [self.why_none]), *self.notes]
        if dropped := [trial for trial in self.trials if trial.outcome is Outcome.DROPPED]:
            count = count_of(len(dropped), "other data set")
            verb = "was" if len(dropped) == 1 else "were"
            said.append(f"{count} {verb} dropped: {dropped[0].why_dropped}.")
        return said

    @property
    def advice(self) -> str:
        """What to try next, for whoever ran the command and not for a reviewer."""
        has_passed = self.level == "similar" and self.trials and not self.change
        return "To try gaps, ties, duplicates and boundaries too: --other-data hard" * bool(
            has_passed
        )
