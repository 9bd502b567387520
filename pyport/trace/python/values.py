"""Convert snapshots to forms."""

from typing import Any

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form, Items, Opaque
from pyport.trace.python.frames import Sample
from pyport.trace.python.snapshots import Instance, Unreadable
from pyport.values import lazy_pandas as pd


def form_of_snapshot(value: Any) -> Form:
    return observed_form(_readable(value))


def _readable(value: Any) -> Any:
    if isinstance(value, Unreadable):
        return Opaque(value.description, value.hides_values)
    if isinstance(value, Sample):
        return pd.DataFrame(value.columns)
    if isinstance(value, Instance):
        children = [form_of_snapshot(part) for part in value.attributes.values()]
        names = pd.Index(list(value.attributes), dtype=object)
        return Items(children, names, True, "" if value.is_record else value.description)
    if type(value) is dict:
        return {key: _readable(part) for key, part in value.items()}
    if type(value) is list and not {Unreadable, Instance, dict, list}.isdisjoint(map(type, value)):
        return [_readable(part) for part in value]
    return value
