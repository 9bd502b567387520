"""The answer of runtime/r/script.R, as a Trace."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from pyport.comparison.forms import Form, Opaque
from pyport.sources.site import Site, Syntax
from pyport.trace.assembling import assemble
from pyport.trace.kinds import Kind, Role
from pyport.trace.layout import Layout
from pyport.trace.model import Observation, Trace
from pyport.trace.r.draws import read_sources
from pyport.trace.r.figures import read_figures
from pyport.trace.r.glue import with_glued_reads
from pyport.trace.r.values import Sites, form_of_crossing
from pyport.trace.written import WrittenFile
from pyport.values.from_r import Owner
from pyport.values.tree import NULL, Node


def read_trace(answer: Node, owner: Owner, sites: Sites, folder: Path) -> Trace:
    parts = answer.fields()
    variables, datasets = (
        {name: form_of_crossing(value, owner) for name, value in parts[key].fields().items()}
        for key in ("variables", "datasets")
    )
    seed = next(iter(parts["seed"].data), None)
    nowhere = sites.at("", 0, 0)
    # The data that comes with R is there before the script starts.
    observations = [
        Observation(index, nowhere, Kind.STEP, name, form)
        for index, (name, form) in enumerate(datasets.items())
    ]
    built_in, offset = (
        {observation.name: observation.index for observation in observations},
        len(observations) - 1,
    )
    finals, main_finals = (
        dict(zip(node.attribute("names"), [at + offset for at in node.elements()], strict=True))
        for node in (parts["finals"], parts["main_finals"])
    )
    final_forms = {at: variables[name] for name, at in finals.items()}
    table, events = parts["points"].plain(), parts["events"].plain()
    places, syntaxes = _sites(table, sites), _syntaxes(table)
    values = {True: iter(parts["shown"].data), False: iter(parts["steps"].data)}
    line_ends = set()
    draws = _split(events, "draws", "draw_count") if "draws" in events else None
    for row, reads in enumerate(_split(events, "reads", "read_count")):
        index, point, kind = len(observations), events["point"][row] - 1, Kind(events["kind"][row])
        value = next(values[kind is Kind.SHOWN])
        form = final_forms[index] if index in final_forms else _form(value, owner)
        data = [built_in[name] for name in sorted(syntaxes[point].names & built_in.keys())]
        if table["ends_line"][point]:
            line_ends.add(index)
        observations.append(
            Observation(
                index,
                places[point],
                kind,
                events["name"][row],
                form,
                (*data, *(at + offset for at in reads)),
                syntaxes[point],
                Role(events["role"][row]),
                events["scope"][row],
                events["iteration"][row],
                bool(events["random"][row]),
                0 if index in final_forms else int(events["rows"][row]),
                draws=tuple(number - 1 for number in draws[row]) if draws else (),
            )
        )
    for name in (name for name in variables if name not in finals):
        finals[name] = len(observations)
        observations.append(
            Observation(finals[name], nowhere, Kind.ASSIGNED, name, variables[name])
        )
    headers, unreached = parts.get("signatures", NULL), parts.get("unreached", NULL).plain()
    trace = Trace(
        tuple(with_glued_reads(observations)),
        finals,
        main_finals,
        tuple(site for site, thinned in zip(places, table["thinned"], strict=True) if thinned),
        tuple(site for site, lost in zip(places, table["lost"], strict=True) if lost),
        unreached=(*map(sites.at, *unreached.values()),) if unreached else (),
        troubles=tuple(f"a value could not be observed ({why})" for why in parts["troubles"].data),
        seed=seed,
        files_read=frozenset(parts["read"].data),
        signatures=dict(zip(headers.attribute("names"), headers.data, strict=True)),
        only_variables="only_variables" in parts,
        sources=read_sources(parts.get("draws", NULL)),
    )
    drawings = read_figures(parts["figures"], offset) if "figures" in parts else None
    written = [*_written(parts["written"], offset, owner)]
    return assemble(trace, line_ends, written, folder, drawings)


def _form(value: Node, owner: Owner) -> Form:
    return Opaque(value.data[0]) if value.kind == "character" else form_of_crossing(value, owner)


def _written(files: Node, offset: int, owner: Owner) -> Iterator[WrittenFile]:
    for file in (node.fields() for node in files.data):
        content = None if file["content"].kind == "null" else file["content"].data.tobytes()
        given = {name: value for name, (value,) in file.get("layout", NULL).plain().items()}
        writers = [at + offset for at in file["events"].elements()]
        saved = file.get("saved", NULL)
        value = None if saved.kind == "null" else form_of_crossing(saved, owner)
        path, is_new = Path(file["path"].data[0]), bool(file["is_new"].data[0])
        yield WrittenFile(path, content, writers, is_new, value, Layout(**given) if given else None)


def _split(table: dict[str, list[Any]], part: str, counts: str) -> list[list[Any]]:
    items = iter(table[part])
    return [list(islice(items, count)) for count in table[counts]]


def _syntaxes(table: dict[str, list[Any]]) -> list[Syntax]:
    parts = ("calls", "words", "names", "strings", "numbers")
    columns = [_split(table, part, f"{part}_count") for part in parts]
    return [
        Syntax(text, frozenset(calls), frozenset(words), frozenset(names), (*strings,), (*numbers,))
        for text, calls, words, names, strings, numbers in zip(table["text"], *columns, strict=True)
    ]


def _sites(table: dict[str, list[Any]], sites: Sites) -> list[Site]:
    """Each point's site. R keeps lines only for statements, so a stage is found by its function."""
    places = [*map(sites.at, table["file"], table["line"], table["last_line"])]
    start: dict[Site, int] = {}
    # Stages are numbered from the last to the first.
    for point in reversed(range(len(places))):
        site, stage = places[point], table["stage"][point]
        if stage and site.line < site.last_line and re.search(r"%>%|\|>", site.code):
            pattern = re.compile(rf"(?<![\w.]){re.escape(stage)}\(")
            if found := pattern.search(site.code, start.get(site, 0)):
                start[site] = found.end()
                below = site.code.count("\n", 0, found.start())
                line, code = site.line + below, site.code.split("\n")[below]
                places[point] = replace(site, line=line, last_line=line, code=code)
    return places
