"""See what a Python program draws. Nothing here is loaded before the library that it watches."""

import contextlib
import importlib
import os
import sys
import types
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pyport.trace.kinds import PICTURES_VARIABLE
from pyport.trace.python.tracer import Tracer

if TYPE_CHECKING:
    from pyport.trace.python.figures.gallery import Gallery

# The module here that watches each of a library's, once that has been imported.
_WATCHERS = {
    "matplotlib.figure": "pyplot",
    "matplotlib.pyplot": "pyplot",
    "seaborn.distributions": "pyplot",
    "seaborn.categorical": "pyplot",
    "seaborn.relational": "pyplot",
    "seaborn.regression": "pyplot",
    "lifelines.fitters": "pyplot",
    "lifelines.fitters.kaplan_meier_fitter": "pyplot",
    "scipy.stats._kde": "densities",
    "plotnine.ggplot": "ggplots",
    "plotly.basedatatypes": "specs",
    "altair": "specs",
}


class Figures:
    """An import hook that starts watching each plotting library as it is loaded."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._wants_pictures = bool(os.environ.pop(PICTURES_VARIABLE, None))
        self._gallery: Gallery | None = None
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if name not in _WATCHERS:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        # A loader that is a class, or that several modules share, is left alone.
        if spec and getattr(spec.loader, "name", None) == name:
            spec.loader.exec_module = partial(self._load, spec.loader.exec_module)  # type: ignore[union-attr,method-assign]
        return spec

    def _load(self, run: Callable[[types.ModuleType], None], module: types.ModuleType) -> None:
        run(module)
        self._tracer.guarded(self._watch, module)

    def _watch(self, module: types.ModuleType) -> None:
        from pyport.trace.python.figures.gallery import Gallery

        self._gallery = self._gallery or Gallery(self._tracer, self._wants_pictures)
        watcher = importlib.import_module(f"{__name__}.{_WATCHERS[module.__name__]}")
        watcher.watch(module, self._gallery)

    def tried(self) -> contextlib.AbstractContextManager[list[Any]]:
        """A context that collects the values of what is drawn in it, and then removes that."""
        return self._gallery.tried() if self._gallery else contextlib.nullcontext([])

    def finished(self, variables: dict[str, Any]) -> list[Any]:
        """Each figure with the event that showed or saved it, those left open included."""
        return self._gallery.finished(variables) if self._gallery else []
