"""Put hooks on the generators of numpy and of `random`."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from pyport.trace.python.draws.laws import NUMPY, STANDARD_LIBRARY, Law
from pyport.trace.python.draws.table import Answer, Serves, Table, Turn

_NO_DRAWS = {"seed", "get_state", "set_state", "spawn", "bit_generator"}
_OTHERS_OF_RANDOM = ("triangular", "vonmisesvariate", "paretovariate")


def _of_law(law: Callable[..., Law]) -> Answer:
    return lambda turn, _, *arguments, **options: turn.of_law(law(*arguments, **options))


def _integers(
    turn: Turn,
    _: Any,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = None,
    endpoint: bool = False,
) -> Any:
    import numpy as np

    low, high = (0, low) if high is None else (low, high)
    rows = turn.rows(np.subtract(high, low) + endpoint, np.shape(turn.own), replace=True)
    return turn.own if rows is None else turn.filled(rows, low)


def _choice(
    turn: Turn,
    _: Any,
    a: Any,
    size: Any = None,
    replace: bool = True,
    p: Any = None,
    axis: int = 0,
    shuffle: bool = True,
) -> Any:
    import numpy as np

    population, shape = np.asarray(a), () if size is None else tuple(np.atleast_1d(size).tolist())
    if not population.ndim:
        rows = turn.rows(a, shape, replace, p)
        return turn.own if rows is None else turn.filled(rows)
    rows = turn.rows(population.shape[axis], shape, replace, p, population)
    return turn.own if rows is None else population.take(rows, axis)


def _permutation(turn: Turn, _: Any, x: Any, axis: int = 0) -> Any:
    import numpy as np

    population = np.asarray(x) if np.ndim(x) else np.arange(x)
    n = population.shape[axis]
    rows = turn.rows(n, (n,), False, population=population if np.ndim(x) else None)
    return turn.own if rows is None else population.take(rows, axis)


def _shuffling(table: Table, original: Callable[..., Any], serves: Serves) -> Callable[..., Any]:
    """Hook a shuffle in place, as a permutation that is written back.

    R permutes the values in their original order, so a loop that reshuffles them gets that too.
    """
    last: list[Any] = [None, None, None]  # the sequence, as it first was, and as it was left

    def shuffle(self: Any, x: Any, *arguments: Any, before: Any, **options: Any) -> Any:
        original(self, x, *arguments, **options)
        return x

    def answer(turn: Turn, _: Any, x: Any, axis: int = 0, *, before: Any) -> Any:
        import numpy as np

        if x is last[0] and np.array_equal(before, last[2]):
            before = last[1]
        n = len(x) if isinstance(x, list) else x.shape[axis]
        is_flat = not isinstance(x, list) or isinstance(x[0], str | int | float)
        rows = turn.rows(n, (n,), False, population=before if is_flat else None)
        if rows is not None:
            x[:] = [before[at] for at in rows] if isinstance(x, list) else before.take(rows, axis)
            last[:] = x, before, x.copy()

    hook = table.hooked(shuffle, answer, serves)

    def in_place(self: Any, x: Any, *arguments: Any, **options: Any) -> None:
        hook(self, x, *arguments, before=getattr(x, "copy", list)(), **options)

    return in_place


def _permuted(turn: Turn, _: Any, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
    """Answer `permuted()`, in which each row or column is a separate shuffle."""
    import numpy as np

    if out is x:
        return turn.refuse()
    given, own = np.asarray(x), turn.own
    if axis is None:
        given, views = given.reshape(1, -1), own.reshape(1, -1)
    else:
        given, views = (np.moveaxis(each, axis, -1) for each in (given, own))
    for at in np.ndindex(given.shape[:-1]):
        turn.own, n = views[at], given.shape[-1]
        if (rows := turn.rows(n, (n,), False, population=given[at])) is not None:
            views[at] = given[at][rows]
    return own


_NUMPY_ANSWERS: dict[str, Answer] = {
    **{name: _of_law(law) for name, law in NUMPY.items()},
    **{"integers": _integers, "randint": _integers, "choice": _choice},
    **{"permutation": _permutation, "permuted": _permuted},
}


def _hooked_class(table: Table, base: type) -> type:
    """A hooked subclass that passes for numpy's generator, whose own methods cannot be set."""

    class Standing(type):
        def __instancecheck__(cls, value: Any) -> bool:
            return isinstance(value, base) if cls is hooked else super().__instancecheck__(value)

    names = (name for name in dir(base) if not name.startswith("_") and name not in _NO_DRAWS)
    methods = {name: table.hooked(getattr(base, name), _NUMPY_ANSWERS.get(name)) for name in names}
    methods["shuffle"] = _shuffling(table, base.shuffle, Serves.USERS)  # type: ignore[attr-defined]
    hooked = Standing(base.__name__, (base,), {**methods, "__module__": "numpy.random"})
    return hooked


def hook_numpy(table: Table, module: ModuleType) -> None:
    plain_generator, make_generator = module.Generator, module.default_rng
    generator = _hooked_class(table, plain_generator)
    legacy = _hooked_class(table, module.RandomState)
    old = module.mtrand._rand
    shared = module.mtrand._rand = legacy(old._bit_generator)

    def default_rng(seed: Any = None) -> Any:
        made = make_generator(seed)
        return generator(made.bit_generator) if type(made) is plain_generator else made

    for name, function in list(vars(module).items()):
        if getattr(function, "__self__", None) is old:
            setattr(module, name, getattr(shared, name))
    vars(module).update(Generator=generator, RandomState=legacy, default_rng=default_rng)


def _randrange(turn: Turn, _: Any, start: int, stop: int | None = None, step: int = 1) -> Any:
    population = range(start) if stop is None else range(start, stop, step)
    rows = turn.rows(len(population), (), replace=True)
    return turn.own if rows is None else population[rows.item()]


def _picked(turn: Turn, population: Any, k: int, replace: bool, weights: Any = None) -> Any:
    is_flat = not isinstance(population, range) and isinstance(population[0], str | int | float)
    rows = turn.rows(len(population), (k,), replace, weights, population if is_flat else None)
    return None if rows is None else [population[at] for at in rows.tolist()]


def _choices(
    turn: Turn, _: Any, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> Any:
    if cum_weights is not None:
        weights = [b - a for a, b in zip([0, *cum_weights], cum_weights, strict=False)]
    return _picked(turn, population, k, True, weights) or turn.own


def _sample(turn: Turn, _: Any, population: Any, k: int, *, counts: Any = None) -> Any:
    if counts is not None:
        population = [
            own for own, count in zip(population, counts, strict=True) for _ in range(count)
        ]
    return _picked(turn, population, k, False) or turn.own


_RANDOM_ANSWERS: dict[str, Answer | None] = {
    **{name: _of_law(law) for name, law in STANDARD_LIBRARY.items()},
    **dict.fromkeys(_OTHERS_OF_RANDOM),
    **{"randrange": _randrange, "choices": _choices, "sample": _sample},
    "randint": lambda turn, own, a, b: _randrange(turn, own, a, b + 1),
    "choice": lambda turn, _, seq: (_picked(turn, seq, 1, True) or [turn.own])[0],
}


def hook_random(table: Table, module: ModuleType) -> None:
    """Hook `random`, for the user's direct calls only. Libraries use it for file names."""
    generator = module.Random
    hooks = {
        name: table.hooked(getattr(generator, name), answer, Serves.DIRECT)
        for name, answer in _RANDOM_ANSWERS.items()
        if hasattr(generator, name)
    }
    hooks["shuffle"] = _shuffling(table, generator.shuffle, Serves.DIRECT)
    for name, hook in hooks.items():
        setattr(generator, name, hook)
        setattr(module, name, getattr(module._inst, name))
