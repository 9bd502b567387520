"""The random draws in R's answer."""

import numpy as np

from pyport.trace.draws import MOST_REQUESTS, MOST_VALUES, Source
from pyport.values.tree import Node, integers, record, text

# Of a further run of R, a recording keeps the draws only if there are no more than this.
MOST_RECORDED_AGAIN = 250_000
_REFUSALS = {
    "": "",
    "jitter": "R's jitter() chooses how far to move the points",
    "compiled": "R draws in compiled code",
    "recording": "the recording leaves R's out",
    "figure": "R draws for a figure",
    "process": "R may draw in other processes",
    "package": "R draws inside the package {}",
    "budget": f"R draws more than {MOST_VALUES:,} values, or in more than {MOST_REQUESTS:,} calls",
}


def read_sources(sources: Node) -> tuple[Source, ...]:
    return tuple(_source(source.fields()) for source in sources.data)


def without_many_draws(answer: Node) -> Node:
    """A further run's answer as it is recorded: without its draws, if there are too many."""
    parts = answer.fields()
    sources = [source.fields() for source in parts["draws"].data]
    if sum(len(source["values"].data) for source in sources) <= MOST_RECORDED_AGAIN:
        return answer
    emptied = dict.fromkeys(("values", "sizes", "repeats", "moments"), integers([]))
    emptied |= {"parameters": record({}), "lengths": record({}), "refusal": text(["recording"])}
    return record({**parts, "draws": Node("list", [record(own | emptied) for own in sources])})


def _source(parts: dict[str, Node]) -> Source:
    def arrays(name: str) -> dict[str, np.ndarray]:
        return {key: np.asarray(node.data) for key, node in parts[name].fields().items()}

    arguments = parts["arguments"]
    return Source(
        law=parts["law"].data[0],
        text=parts["text"].data[0],
        arguments=dict(zip(arguments.attribute("names"), arguments.data, strict=False)),
        refusal=_REFUSALS[parts["refusal"].data[0]].format(parts["package"].data[0]),
        values=parts["values"].data,
        sizes=parts["sizes"].data.astype(np.int64),
        repeats=parts["repeats"].data.astype(np.int64),
        parameters=arrays("parameters"),
        lengths=arrays("lengths"),
        moments=tuple(parts["moments"].elements()),
        rows=int(parts["rows"].data[0]),
        by_row=bool(parts["by_row"].data[0]),
    )
