"""Copies of a running program's values, made without running any of its code.

numpy and pandas are used only if the program has imported them.
"""

import copy
import datetime
import decimal
import fractions
import io
import itertools
import sys
import types
from collections import deque
from dataclasses import dataclass
from typing import Any

from pyport.adapters.users import adapter_for
from pyport.trace.kinds import MOST_ROWS, SCALAR_COST, TABLE_COST, VECTOR_COST, sampled_rows
from pyport.trace.python import frames

_NUMBERS = (bool, int, float, complex, decimal.Decimal, fractions.Fraction)
_SCALARS = (*_NUMBERS, str, bytes, type(None), datetime.date, datetime.timedelta)
_PLAIN = frozenset(_SCALARS)
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()), deque)
_MODEL_LIBRARIES: tuple[str, ...] = ("statsmodels", "scipy", "sklearn", "pyport", "numpy", "types")
_MODEL_LIBRARIES += ("lifelines", "linearmodels", "pyfixest", "stargazer")
# Their objects are fitted in place, and often again and again.
_REFITTED = ("sklearn", "lifelines")
_STYLER = ("pandas.io.formats.style", "Styler")
_MOST_PARTS = 2000
_MOST_ELEMENTS = 200_000


@dataclass(frozen=True)
class Unreadable:
    """Stands for a value that is not kept: a function, a file, a figure, an iterator."""

    description: str
    hides_values: bool = True


@dataclass(frozen=True)
class Instance:
    """The attributes of an object of the user's own class."""

    description: str
    attributes: dict[str, Any]
    is_record: bool


@dataclass(frozen=True)
class Snapshot:
    value: Any
    cost: int = SCALAR_COST
    rows: int = 0  # how many the value really has, if only a sample of them is kept


def take(value: Any, own_modules: set[str], whole: bool = False, copied: bool = True) -> Snapshot:
    """Take a snapshot of a value, sampling a large one unless `whole`.

    Without `copied`, arrays and frames are not copied, which suits values that can't change.
    """
    if type(value) in _PLAIN:
        return Snapshot(value)
    if frames.is_lazy(value):
        return Snapshot(frames.Lazy(value, whole), TABLE_COST)
    copier = _Copier(own_modules, whole, copied)
    if not whole and (length := _length(value)) > MOST_ROWS:
        if (sample := _sample(value, length)) is None:
            return Snapshot(Unreadable(f"a large Python {type(value).__name__}"), VECTOR_COST)
        return Snapshot(sample, TABLE_COST, length)
    return Snapshot(copier.copy(value, ()), min(max(copier.cost, SCALAR_COST), 4 * TABLE_COST))


def collected(snapshot: Snapshot) -> Snapshot:
    """Run the query in a lazy frame's snapshot. Other snapshots are returned unchanged."""
    if not isinstance(query := snapshot.value, frames.Lazy):
        return snapshot
    try:
        if frames.calls_python(query):
            return Snapshot(Unreadable("a Python LazyFrame that calls Python code"))
        return take(query.frame.collect(), set(), query.whole)
    except Exception:  # a query that the program never ran need not be sound
        return Snapshot(Unreadable("a Python LazyFrame that cannot be collected"))


def is_mutable(value: Any) -> bool:
    inert = (*_SCALARS, tuple, range, type, types.ModuleType)
    return not (isinstance(value, inert) or _is(value, "numpy", "generic") or _is_routine(value))


def memory_of(value: Any) -> int:
    """An identity shared by all values that change together, such as an array and its views."""
    while _is(value, "numpy", "ndarray") and _is(value.base, "numpy", "ndarray"):
        value = value.base
    return id(value)


def size_of(value: Any) -> int:
    return int(value.size) if _is_array(value) else _length(value)


def is_same(first: Any, second: Any) -> bool:
    """Whether two snapshots show no change. What cannot be looked into may have changed."""
    if type(first) is not type(second):
        return False
    if isinstance(first, _SCALARS) or _is(first, "numpy", "generic"):
        return bool(first == second or (first != first and second != second))
    if _is(first, "numpy", "ndarray"):
        return bool(first.shape == second.shape and first.tobytes() == second.tobytes())
    if _is_array(first):
        return bool(first.equals(second))
    if isinstance(first, frames.Lazy):
        return first.frame is second.frame
    if frames.is_frame(first):
        return bool(first.equals(second))
    if isinstance(first, Instance | frames.Sample):
        return is_same(vars(first), vars(second))
    if str(type(first).__module__).partition(".")[0] in _REFITTED:
        # Fitting replaces their attributes.
        before, after = attributes_of(first), attributes_of(second)
        return before.keys() == after.keys() and all(before[name] is after[name] for name in before)
    if isinstance(first, dict):
        return is_same(list(first.items()), list(second.items()))
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(is_same, first, second))
    return False


def attributes_of(value: Any) -> dict[str, Any]:
    """An object's stored attributes, read without running a property or `__getattr__`."""
    try:
        return object.__getattribute__(value, "__dict__")
    except AttributeError:
        slots = (vars(base).items() for base in type(value).__mro__)
        members = {n: m for own in slots for n, m in own if type(m) is types.MemberDescriptorType}
        return {name: getattr(value, name, None) for name in members}


def _is(value: Any, library: str, *classes: str) -> bool:
    module = sys.modules.get(library)
    return any(issubclass(type(value), getattr(module, name, ())) for name in classes)


def _is_routine(value: Any) -> bool:
    return isinstance(value, types.FunctionType | types.BuiltinFunctionType | types.MethodType)


def _holds_values(kind: type) -> bool:
    """Whether an unreadable type may hold results. Files, sets and groupings do not."""
    is_means = issubclass(kind, io.IOBase | set | frozenset) or "pandas" in str(kind.__module__)
    is_means = is_means or kind.__name__.endswith("GroupBy")
    return not is_means and any(hasattr(kind, name) for name in ("__iter__", "__array__"))


def _is_array(value: Any) -> bool:
    in_pandas = _is(value, "pandas", "DataFrame", "Series", "Index")
    in_pandas = in_pandas or _is(value, "pandas.api.extensions", "ExtensionArray")
    return in_pandas or _is(value, "numpy", "ndarray")


def _length(value: Any) -> int:
    if _is_array(value):
        return int(value.shape[0]) if value.ndim else 0
    is_sized = type(value) in (list, tuple, range, dict, set)
    return len(value) if is_sized or (frames.is_frame(value) and not frames.is_lazy(value)) else 0


def _sample(value: Any, length: int) -> Any:
    """Evenly spaced rows, and then a row with the total of each numeric column."""
    rows = [*sampled_rows(length), length - 1]
    if frames.is_frame(value):
        return frames.sample(value)
    if type(value) is range:
        return [*(value[at] for at in rows[:-1]), length * (value[0] + value[-1]) // 2]
    if type(value) in (list, tuple):
        numbers = {int, float, getattr(sys.modules.get("numpy"), "double", float)}
        if not set(map(type, value)) <= numbers:
            return None
        return [*(value[at] for at in rows[:-1]), sum(item for item in value if item == item)]
    if _is(value, "pandas", "DataFrame"):
        columns = {at: _sample(value.iloc[:, at], length) for at in range(value.shape[1])}
        return sys.modules["pandas"].DataFrame(columns).set_axis(value.columns, axis=1)
    if _is(value, "pandas", "Series"):
        sample = value.iloc[rows].reset_index(drop=True)
        if value.dtype.kind in "biuf":
            sample = sample.astype(float)
            sample.iloc[-1] = float(value.sum())
        return sample
    if _is(value, "numpy", "ndarray") and value.ndim <= 2 and value[0].size <= 100:
        if value.dtype.kind not in "biuf":
            return value[rows]
        numpy = sys.modules["numpy"]
        sample = numpy.array(value[rows], dtype=float)
        with numpy.errstate(all="ignore"):
            sample[-1] = numpy.sum(value, axis=0, dtype=float, where=value == value)
        return sample
    return None


def _as_fitted_now(estimator: Any) -> Any:
    """A shallow copy of an estimator, and of a pipeline's steps, which are fitted in place."""
    own = copy.copy(estimator)
    if type(steps := attributes_of(own).get("steps")) is list:
        own.steps = [(name, _as_fitted_now(step)) for name, step in steps]
    return own


class _Copier:
    def __init__(self, own_modules: set[str], whole: bool, copied: bool) -> None:
        self._own_modules, self._whole, self._copied = own_modules, whole, copied
        self._parts = 0
        self.cost = 0

    def copy(self, value: Any, enclosing: tuple[int, ...]) -> Any:
        kind = type(value)
        if kind in _PLAIN or _is(value, "numpy", "generic") or kind is range:
            return value
        self._parts += 1
        if id(value) in enclosing or len(enclosing) > 100:
            return Unreadable(f"a Python {kind.__name__} that contains itself")
        too_many = self._parts > (1000 * _MOST_PARTS if self._whole else _MOST_PARTS)
        if too_many or (not self._whole and size_of(value) > _MOST_ELEMENTS):
            return Unreadable(f"a large Python {kind.__name__}")
        if _is_array(value):
            self.cost += TABLE_COST if _is(value, "pandas", "DataFrame") else VECTOR_COST
            return value.copy() if self._copied else value
        if frames.is_frame(value) and not frames.is_lazy(value):
            self.cost += TABLE_COST
            return frames.clone(value)
        if _is(value, "IPython.core.display", "TextDisplayObject") or _is(value, *_STYLER):
            return self.copy(attributes_of(value).get("data"), enclosing)
        if _is(value, "great_tables", "GT"):
            return self.copy(attributes_of(value).get("_tbl_data"), enclosing)
        library = str(kind.__module__).partition(".")[0]
        if library not in ("builtins", "pandas") and adapter_for(*kind.__mro__):
            self.cost += TABLE_COST
            return copy.copy(value) if self._copied else value
        if library in _MODEL_LIBRARIES and kind.__module__ not in self._own_modules:
            return self._library_object(value, library, (*enclosing, id(value)))
        return self._container(value, (*enclosing, id(value)))

    def _container(self, value: Any, enclosing: tuple[int, ...]) -> Any:
        kind = type(value)
        if issubclass(kind, _SCALARS) or (kind.__name__, kind.__module__[:6]) == (
            "NAType",
            "pandas",
        ):
            return value
        is_record = hasattr(kind, "__dataclass_fields__") or hasattr(kind, "_fields")
        self.cost += 2
        if is_record and issubclass(kind, tuple):
            parts = dict(zip(kind._fields, value, strict=False))  # type: ignore[attr-defined]
        elif issubclass(kind, dict):
            return {key: self.copy(part, enclosing) for key, part in dict.items(value)}
        elif issubclass(kind, (list, tuple, *_VIEWS)):
            if set(map(type, value)) <= _PLAIN:
                return list(value)
            copies = [self.copy(part, enclosing) for part in value]
            return next((c for c, p in zip(copies, value, strict=False) if p is value), copies)
        elif is_record or (kind.__module__ in self._own_modules and not callable(value)):
            parts = attributes_of(value)
            fields = getattr(kind, "__dataclass_fields__", parts)
            parts = {name: parts[name] for name in fields if name in parts}
        else:
            self.cost -= 2
            name = "function" if _is_routine(value) else kind.__name__
            return Unreadable(f"a Python {name}", _holds_values(kind))
        parts = {n: self.copy(part, enclosing) for n, part in parts.items() if n[0] != "_"}
        return Instance(f"a Python {kind.__name__}", parts, is_record)

    def _library_object(self, value: Any, library: str, enclosing: tuple[int, ...]) -> Any:
        """Keep a library's object to read at the end. Only those refitted in place are copied."""
        if isinstance(value, types.SimpleNamespace):
            parts = itertools.islice(vars(value).items(), _MOST_PARTS)
            return Instance("", {name: self.copy(part, enclosing) for name, part in parts}, True)
        if library in ("numpy", "types") and not isinstance(value, tuple):
            name = "function" if callable(value) else type(value).__name__
            return Unreadable(f"a Python {name}", hides_values=False)
        self.cost += TABLE_COST if library == "statsmodels" else VECTOR_COST
        return _as_fitted_now(value) if library in _REFITTED and self._copied else value
