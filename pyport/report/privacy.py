"""Learn from two runs which words belong to the data, and so may appear in no report."""

from collections.abc import Iterator

from pyport.comparison.forms import Form, Grid, Items, Table
from pyport.comparison.labels import texts
from pyport.comparison.reshaping import plain_values
from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import meaning
from pyport.matching.inputs import reads_a_file
from pyport.report.listings import files_of
from pyport.settings import Script
from pyport.sources.masking import Privacy, names_in, words_of
from pyport.sources.notebooks import cells_of
from pyport.sources.tokens import tokens_of
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Trace

# One text of more words than this is a message, and its words are everybody's.
_LONGEST_NAME = 4


def privacy_of(scripts: Sides[Script], traces: Sides[Trace]) -> Privacy:
    spelled, typed_in = set[str](), set[str]()
    for language, script, trace in zip(("r", "python"), scripts, traces, strict=True):
        for path in files_of(script, trace):
            for _, code in cells_of(path):
                names, given = names_in(tokens_of(code, language, path.name), language)
                spelled, typed_in = spelled | names, typed_in | given
    steps = [step for trace in traces for step in trace.observations]
    data = {text for step in steps if step.kind is not Kind.SHOWN for text in _texts(step.value)}
    headers, given, computed = set[str](), set[str](), set[str]()
    for trace in traces:
        for step in trace.observations:
            if isinstance(step.value, Table) and step.value.names is not None:
                is_computed = any(trace[at].role is Role.VALUE for at in step.reads)
                kind = headers if reads_a_file(step) else computed if is_computed else given
                kind.update(texts(step.value.names))
    own = {word for name in headers for word in words_of(name)}
    words = {w for text in data for w in words_of(text) if len(w) > 1 and not meaning(w)} - own
    columns = headers | {name for name in computed - given if words.isdisjoint(words_of(name))}
    return Privacy(
        frozenset(words),
        frozenset(typed_in | given),
        frozenset(columns),
        frozenset(step.name for step in steps if step.role is Role.FUNCTION),
        frozenset(spelled),
    )


def _texts(form: Form) -> Iterator[str]:
    """Yield a value's strings, and the labels of its rows and elements."""
    if isinstance(form, Grid):
        yield from (text for labels in form.labels if labels is not None for text in texts(labels))
        if form.vector.kind == "text":
            found = {*filter(None, plain_values(form.vector).ravel().tolist())}
            is_message = (
                form.vector.values.size == 1 and len(words_of("".join(found))) > _LONGEST_NAME
            )
            yield from () if is_message else found
    elif isinstance(form, Table):
        yield from () if form.rows is None else texts(form.rows)
        yield from (text for column in form.columns for text in _texts(column))
    elif isinstance(form, Items) and not form.library_object:
        yield from () if form.names is None else texts(form.names)
        yield from (text for child in form.children for text in _texts(child))
