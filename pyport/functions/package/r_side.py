"""The package, in an R that changes only copies of files. R's half is in runtime/r/package."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise
from pathlib import Path

from pyport.errors import PyportError, RCrash, RTimeout, SetupError
from pyport.functions.outcomes import Ending, Outcome
from pyport.functions.package.calls import Call, Export, node_of, scalar_node
from pyport.functions.package.conversion import result_form
from pyport.functions.package.source import Piece
from pyport.runtime.interpreter import Interpreter
from pyport.runtime.process import STATE_LOST
from pyport.values.tree import NULL, Node, integers, record, text

_LOAD_SECONDS = 300
# R's own limit on time doesn't reach into compiled code, so its process has one too.
_GRACE_SECONDS = 3


@dataclass(frozen=True)
class Description:
    version: str
    folder: Path
    exports: Mapping[str, Export]


@dataclass(frozen=True)
class Harvest:
    """The calls from one piece. `reached` has each function's statements that ran, and its total.

    `left_out` counts calls by the reason and the function. `trouble` is what first went wrong.
    """

    calls: Sequence[Call] = ()
    reached: Mapping[str, tuple[frozenset[int], int]] = field(default_factory=dict)
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    trouble: str = ""


@dataclass(frozen=True)
class Answer:
    """R's answer to a call. `result` is None if it gave no value, or one that is too large."""

    outcome: Outcome
    result: bytes | None = None
    has_warned: bool = False
    is_random: bool = False


class RPackage:
    """The package in a running R. It is loaded again whenever R has crashed or been ended."""

    def __init__(self, interpreter: Interpreter, name: str, library: str) -> None:
        self._interpreter, self._name, self._library = interpreter, name, library
        self._description: Description | None = None
        self._sizes: dict[str, list[int]] = {}  # statements in each function, once ready to harvest
        self._probed = ""

    def description(self) -> Description:
        if not self._description:
            try:
                found = self._ask("open", name=self._name, library=self._library).fields()
            except PyportError as error:
                raise SetupError(f"R cannot load {self._name}: {error}") from None
            exports = {n: _export(n, own) for n, own in _fields(found["exports"]).items()}
            folder = Path(found["folder"].data[0])
            self._description = Description(found["version"].data[0], folder, exports)
        return self._description

    def examples(self, unbuilt: Mapping[str, str]) -> dict[str, str]:
        self.description()
        pages = record({name: text([page]) for name, page in unbuilt.items()})
        return {n: own.data[0] for n, own in _fields(self._ask("examples", unbuilt=pages)).items()}

    def harvest(self, piece: Piece, seconds: float) -> Harvest:
        self.description()
        self._sizes = self._sizes or self._ask("watch").plain()
        code = {"code": piece.code, "helpers": piece.helpers, "folder": str(piece.folder)}
        limit, is_test = seconds + _GRACE_SECONDS + seconds / 4, piece.kind == "test file"
        try:
            found = self._ask("harvest", limit, **code, is_test=is_test, seconds=seconds).fields()
        except RTimeout:
            return Harvest(trouble=f"it did not end within {seconds:g} s")
        except PyportError as error:
            self.restart()
            return Harvest(trouble=_first_line(error))
        reached = {
            name: (frozenset(own.elements()), self._sizes[name][0])
            for name, own in _fields(found["reached"]).items()
        }
        left_out = Counter[tuple[str, str]]()
        for key, count in _fields(found["left_out"]).items():
            left_out[key.partition(" ")[::2]] = count.elements()[0]
        return Harvest(_calls(found, piece.name), reached, left_out, found["trouble"].data[0])

    def code(self, name: str) -> tuple[str, list[float | str]]:
        """A function's code with that of its methods, and the constants there."""
        self.description()
        found = self._ask("code", name=name).plain()
        return found["body"][0], [*found["numbers"], *found["texts"]]

    def definition(self, name: str) -> str:
        self.description()
        return str(self._ask("code", name=name).plain()["definition"][0])

    def recall(self, calls: Sequence[Call], seconds: float, rounding: str = "") -> list[Answer]:
        """Make calls of one function again. A call that ends R does not lose the others."""
        if not calls:
            return []
        self._probe(calls[0].name)
        values: dict[bytes, int] = {}
        numbers = [
            values.setdefault(v, len(values) + 1) for c in calls for v in c.arguments.values()
        ]
        try:
            found = self._ask(
                "recall",
                _GRACE_SECONDS + seconds * (1 + len(calls) ** 0.5),
                name=calls[0].name,
                values=Node("list", [*map(node_of, values)]),
                counts=integers([len(call.arguments) for call in calls]),
                names=text("" if n.startswith("..") else n for c in calls for n in c.arguments),
                numbers=integers(numbers),
                seconds=seconds,
                rounding=rounding,
            ).fields()
        except PyportError as loss:
            self.restart()
            if len(calls) > 1:
                return [self.recall([call], seconds, rounding)[0] for call in calls]
            ending = Ending.HANG if isinstance(loss, RTimeout) else Ending.CRASH
            return [Answer(Outcome(ending, message=_first_line(loss)))]
        flags = ("error", "is_overdue", "has_changed", "has_warned", "is_random")
        rows = zip(_values(found["values"]), *(found[f].elements() for f in flags), strict=True)
        return [
            Answer(
                _outcome(value, error, overdue, changed), value or None, bool(warned), bool(drew)
            )
            for value, error, overdue, changed, warned, drew in rows
        ]

    def statements(self, name: str) -> tuple[list[str], set[int]]:
        """A function's statements, and the places of those that ran since this was last asked."""
        self._probe(name)
        found = self._ask("statements", name=name).plain()
        return found["code"], {at - 1 for at in found["reached"]}

    def _probe(self, name: str) -> None:
        self.description()
        if self._probed != name:
            self._ask("probe", name=name)
            self._probed, self._sizes = name, {}

    def restart(self) -> None:
        self._interpreter.close()
        self._description, self._sizes, self._probed = None, {}, ""

    def _ask(self, step: str, limit: float = _LOAD_SECONDS, **given: Node | str | float) -> Node:
        fields = {"op": "package", "step": step, **given}
        nodes = {n: v if isinstance(v, Node) else scalar_node(v) for n, v in fields.items()}
        try:
            reply = self._interpreter.ask(record(nodes), (), limit)[0].fields()
        except (RCrash, RTimeout):
            self.restart()
            raise
        if "value" not in reply:
            raise PyportError((reply.get("refusal") or reply["error"].fields()["message"]).data[0])
        return reply["value"]


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].replace(STATE_LOST, "").strip()


def _fields(node: Node) -> dict[str, Node]:
    return node.fields() if len(node.data) else {}


def _export(name: str, node: Node) -> Export:
    found = node.fields()
    formals = {
        part: dict(zip(own.attribute("names"), own.data, strict=True))
        for part, own in found["formals"].fields().items()
    }
    return Export(name, formals, *(found.get(key, NULL).data[0] for key in ("generic", "class")))


def _values(node: Node) -> list[bytes]:
    found = node.fields()
    content, ends = found["bytes"].data.tobytes(), accumulate(found["sizes"].elements(), initial=0)
    return [content[start:end] for start, end in pairwise(ends)]


def _outcome(value: bytes, error: str | None, is_overdue: int, has_changed: int) -> Outcome:
    if error is not None:
        return Outcome(Ending.HANG if is_overdue else Ending.ERROR, message=error)
    form = result_form(node_of(value)) if value else None
    return Outcome(Ending.VALUE, form, changed=("an argument",) * has_changed)


def _calls(found: dict[str, Node], origin: str) -> list[Call]:
    values, calls = _values(found["values"]), list[Call]()
    given: Iterator[tuple[str, int, int]] = zip(*found["arguments"].plain().values(), strict=True)
    for name, method, result, is_direct, is_random, count in zip(
        *found["calls"].plain().values(), strict=True
    ):
        own = [(n or f"..{at}", v, m) for at, (n, v, m) in enumerate(islice(given, count), 1)]
        calls.append(
            Call(
                name=name,
                method=method,
                arguments={argument: values[value - 1] for argument, value, _ in own},
                result=values[result - 1] if result else None,
                origin=origin,
                makers={argument: calls[maker - 1] for argument, _, maker in own if maker},
                is_direct=bool(is_direct),
                is_random=bool(is_random),
            )
        )
    return calls
