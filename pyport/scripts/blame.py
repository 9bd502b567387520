"""Tell the variables that went wrong by themselves from those that only follow."""

import re
from collections.abc import Mapping

from pyport.comparison.forms import Items, Table
from pyport.comparison.labels import canonical, texts
from pyport.comparison.result import Result
from pyport.scripts.r_flow import Source
from pyport.scripts.r_side import RSide

_FIRST_KEY = re.compile(r"[^\[]*\['([^']*)'\]")


class Blame:
    """`results` holds the comparison of each paired variable, by its name in R."""

    def __init__(self, side: RSide, results: Mapping[str, Result]) -> None:
        self._side, self._flow, self._results = side, side.flow, results
        self._wrong_columns = {
            name: self._columns_at_fault(name, result)
            for name, result in results.items()
            if result.differences
        }

    def origin(self, name: str) -> tuple[list[int], str | None]:
        """The assignments at which a differing variable went wrong by itself, and the column.

        None are, if it only follows from others.
        """
        own = [
            (positions, column)
            for column in self._wrong_columns[name]
            if not self._culprits(name, positions := self._flow.final(name, column))
        ]
        return min(own, key=lambda found: found[0][:1], default=([], None))

    def roots_of(self, name: str) -> list[str]:
        """The roots that a differing variable follows from. A root has none."""
        queue, roots = [name], []
        for current in queue:
            if self.origin(current)[0] or not self._flow.final(current):
                roots.append(current)
                continue
            for column in self._wrong_columns[current]:
                found = self._culprits(current, self._flow.final(current, column))
                queue += [culprit for culprit in found if culprit not in queue]
        return [root for root in roots if root != name]

    def suspects(self, positions: list[int]) -> list[int]:
        """These assignments, and the earlier ones that nothing has shown to be right."""
        sources = self._flow.upstream(positions, self._is_judged)
        return positions + [source[0] for source in sources if not self._is_judged(source)]

    def _culprits(self, name: str, positions: list[int]) -> list[str]:
        found = []
        for source in self._wrong_sources(name, positions):
            # In a loop two variables can feed each other. The one assigned first takes the blame.
            target = self._flow.assignments[source[0]].target
            backwards = source[0] > max(positions) and any(
                at in positions for at, _ in self._wrong_sources(target, [source[0]])
            )
            if not backwards:
                found.append(target)
        return list(dict.fromkeys(found))

    def _wrong_sources(self, name: str, positions: list[int]) -> list[Source]:
        def is_other(source: Source) -> bool:
            return self._flow.assignments[source[0]].target != name

        def stop(source: Source) -> bool:
            return self._is_judged(source) and (is_other(source) or not self._is_wrong(source))

        sources = self._flow.upstream(positions, stop)
        return [source for source in sources if is_other(source) and self._is_wrong(source)]

    def _is_judged(self, source: Source) -> bool:
        """Whether what was assigned there lasted to the end, and so was compared."""
        position, column = source
        name = self._flow.assignments[position].target
        return name in self._results and position in self._flow.final(name, column)

    def _is_wrong(self, source: Source) -> bool:
        position, column = source
        name = self._flow.assignments[position].target
        return any(
            position in self._flow.final(name, wrong)
            and (None in (column, wrong) or column == wrong)
            for wrong in self._wrong_columns.get(name, ())
        )

    def _columns_at_fault(self, name: str, result: Result) -> list[str | None]:
        """By R's names. None stands for the variable as a whole."""
        form = self._side.variables[name]
        labels = form.names if isinstance(form, Table | Items) else None
        in_r = {canonical(label): label for label in ([] if labels is None else texts(labels))}
        keys = (first_key(difference.path) for difference in result.differences)
        return list(dict.fromkeys(key and in_r.get(canonical(key)) for key in keys))


def first_key(path: str) -> str | None:
    """The column in a path such as `d['ratio']`."""
    return found[1] if (found := _FIRST_KEY.match(path)) else None
