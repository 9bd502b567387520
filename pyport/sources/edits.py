"""A change to a few lines of a user's Python. Imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Edit:
    """`old` is whole lines, from `line`. `imports` go after `import_line`, which comes earlier.

    Files, cells and lines are counted as in a Site.
    """

    file: str
    cell: int | None
    line: int
    old: str
    new: str
    imports: Sequence[str] = ()
    import_line: int = 0

    @property
    def growth(self) -> int:
        """In lines."""
        return len(self.imports) + self.new.count("\n") - self.old.count("\n")

    def applied(self, code: str) -> str:
        """The code as it is if it lacks the old lines, as another chunk of a document does."""
        return "".join(self.applied_to_lines(lines_of(code)) or [code])

    def applied_to_lines(self, lines: Sequence[str]) -> list[str] | None:
        """Each line keeps its end, and the margin that a chunk may have in its document."""
        old, first = self.old.split("\n"), self.line - 1
        found = lines[first : first + len(old)]
        bare = [line.rstrip("\r\n") for line in found]
        if len(bare) < len(old) or not all(map(str.endswith, bare, old)):
            return None
        margin = bare[0].removesuffix(old[0])
        if margin.strip(" \t>"):
            return None
        ends = [line[len(text) :] for line, text in zip(found, bare, strict=True)]
        usual = ends[0] or next((line[len(line.rstrip("\r\n")) :] for line in lines[:-1]), "\n")
        new = usual.join(margin + line for line in self.new.split("\n")) + ends[-1]
        imports = [margin + statement + usual for statement in self.imports]
        before = [*lines[: self.import_line], *imports, *lines[self.import_line : first]]
        return [*before, *lines_of(new), *lines[first + len(old) :]]


def lines_of(code: str) -> list[str]:
    """With their ends. Unlike `splitlines` of text, only what Python takes for one ends a line."""
    return [line.decode() for line in code.encode().splitlines(keepends=True)]
