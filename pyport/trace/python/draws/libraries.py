"""Put hooks on the libraries that draw by themselves, or that mean more than they ask numpy for.

pandas' `sample`, scikit-learn's `resample` and scipy's `bootstrap` need none.
"""

import functools
import traceback
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from pyport.trace.python.draws.laws import SCIPY
from pyport.trace.python.draws.table import Serves, Table, Turn


def _rvs(turn: Turn, distribution: Any, *arguments: Any, **options: Any) -> Any:
    from scipy import stats

    turn.function = distribution.name
    is_count = isinstance(distribution, stats.rv_discrete)
    shapes = (distribution.shapes or "").replace(",", " ").split()
    names = [*shapes, "loc", *["scale"] * (not is_count)]
    given = dict(zip(names, arguments, strict=False)) | {
        k: options[k] for k in names if k in options
    }
    shift = given.pop("loc", 0) if is_count else 0
    # The user's own distribution may have any name.
    if not type(distribution).__module__.startswith("scipy."):
        return turn.refuse()
    if distribution.name == "randint":
        rows = turn.rows(given["high"] - given["low"], getattr(turn.own, "shape", ()), True)
        return turn.own if rows is None else turn.filled(rows, given["low"] + shift)
    law = SCIPY.get(distribution.name)
    return turn.of_law(law(**given), shift) if law else turn.refuse()


def hook_scipy(table: Table, module: ModuleType) -> None:
    generic = module.rv_continuous.__mro__[1]
    generic.rvs = table.hooked(generic.rvs, _rvs)
    # These hold the generator that numpy had when they were made.
    for own in (module.multivariate_normal, module.multinomial):
        own.random_state = None


def _polars_sample(
    turn: Turn, data: Any, n: Any = None, *, with_replacement: bool = False, **_: Any
) -> Any:
    rows = turn.rows(len(data), (len(turn.own),), with_replacement)
    return turn.own if rows is None else data[rows]


def hook_polars(table: Table, module: ModuleType) -> None:
    for kind in (module.DataFrame, module.Series):
        kind.sample = table.hooked(kind.sample, _polars_sample)
    module.Series.shuffle = table.hooked(
        module.Series.shuffle, lambda turn, data, seed=None: _polars_sample(turn, data)
    )
    for name in ("sample", "shuffle"):
        setattr(module.Expr, name, table.hooked(getattr(module.Expr, name), None))


def _classes(splitter: Any, y: Any) -> Any:
    import numpy as np

    if "Stratified" not in type(splitter).__name__:
        return None
    y = np.asarray(y)
    labels = y if y.ndim == 1 else [" ".join(map(str, row)) for row in y]
    return np.unique(labels, return_inverse=True)[1]


def _length(data: Any) -> int:
    return int(data.shape[0]) if hasattr(data, "shape") else len(data)


def _two_parts(turn: Turn, splitter: Any, parts: Any, X: Any, y: Any) -> Any:
    from pyport.trace.python.draws.splits import two_parts

    if turn.own is None:
        return None
    sizes = [splitter.test_size, splitter.train_size]
    frames = (frame for frame, _ in traceback.walk_stack(None))
    if frame := next((f for f in frames if f.f_code.co_name == "train_test_split"), None):
        if turn.caller.library:
            return turn.refuse(f"the port draws inside {turn.caller.library}")
        # It hands on the sizes that it has rounded.
        sizes = [frame.f_locals["test_size"], frame.f_locals["train_size"]]
    else:
        turn.function = type(splitter).__name__
    is_share = not any(isinstance(size, int) for size in sizes)
    dealer, account, classes = turn.table.dealer, turn.account("sample"), _classes(splitter, y)
    return two_parts(dealer, account, _length(X), turn.own, classes, is_share) or turn.own


def _folds(turn: Turn, splitter: Any, parts: Any, X: Any, y: Any) -> Any:
    import numpy as np

    from pyport.trace.python.draws.splits import folds

    turn.function = type(splitter).__name__
    own, rows = [tested for _, tested in turn.own], np.arange(_length(X))
    found = folds(turn.table.dealer, turn.account("folds"), own, _classes(splitter, y))
    return turn.own if found is None else [(np.setdiff1d(rows, part), part) for part in found]


def hook_sklearn(table: Table, module: ModuleType) -> None:
    """Hook scikit-learn's splitters, which draw for the user whichever library calls them."""
    # All folds come from one shuffle, where each split into two is drawn only when it is wanted.
    all_folds = table.hooked(lambda _, parts, X, y: [*parts], _folds, Serves.ANYONE)
    next_split = table.hooked(lambda _, parts, X, y: next(parts, None), _two_parts, Serves.ANYONE)

    def hook(splitter: Any, makes_folds: bool) -> None:
        original = splitter.split

        @functools.wraps(original)
        def split(self: Any, X: Any, y: Any = None, groups: Any = None) -> Iterator[Any]:
            parts = original(self, X, y, groups)
            if makes_folds:
                return iter(all_folds(self, parts, X, y) if self.shuffle else parts)
            return iter(lambda: next_split(self, parts, X, y), None)

        splitter.split = split

    for name in ("KFold", "StratifiedKFold", "ShuffleSplit", "StratifiedShuffleSplit"):
        hook(getattr(module, name), makes_folds=name.endswith("Fold"))
