"""Watch matplotlib: which statement makes each artist, and when a figure is shown or saved.

A figure is only read, and after it has been saved. Its picture is drawn when the program has ended.
"""

import atexit
import io
import sys
import types
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pyport.adapters.figures import calls, shapes
from pyport.adapters.figures.artists import Drawn, is_mark, panel_of
from pyport.comparison.figures.model import Panel
from pyport.trace.python.figures.gallery import Exhibit, Gallery
from pyport.trace.python.watching import is_users
from pyport.values.pictures import MOST_PICTURES, PICTURE_WIDTH, small_picture

# What these draw is what the program asked for. Other libraries draw displays of their own.
_PLAIN = ("matplotlib", "pandas", "seaborn", "pyport", "contextlib", "functools")
_READY_MADE = ("pandas.plotting._matplotlib.misc", "seaborn._marks")
_TREES = "scipy.cluster.hierarchy"
_ADDERS = "add_line", "add_patch", "add_collection", "add_image", "add_artist", "axline"


@dataclass(eq=False)
class _Sheet:
    """One of matplotlib's figures. `seen` are the artists that an earlier `show()` has shown."""

    figure: Any
    drawn: list[Drawn] = field(default_factory=list)
    steps: dict[Any, dict[str, int]] = field(default_factory=dict)
    built: dict[Any, Panel] = field(
        default_factory=dict
    )  # by plotnine, which is read from its tables
    seen: set[Drawn] = field(default_factory=set)
    exhibit: Exhibit | None = None
    state: object = None  # what it held when `exhibit` was made


class Pyplot:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery, self._sheets = gallery, dict[Any, _Sheet]()
        self._made: list[Drawn] = []
        self._unpictured: list[tuple[Exhibit, _Sheet, dict[Any, list[Drawn]]]] = []
        gallery.at_the_end.append(self._end)
        gallery.tracer.on_cell_end = self._end_cell

    def watch_figures(self, module: types.ModuleType) -> None:
        around, axes = self._gallery.around, module.Axes
        for name in _ADDERS:
            around(axes, name, lambda _, artist: self._added(artist))
        for name in "xy":
            for setter in (
                f"set_{name}scale",
                f"set_{name}ticks",
                f"set_{name}ticklabels",
                f"invert_{name}axis",
            ):
                around(axes, setter, partial(self._set, name))
        around(axes, "legend", partial(self._set, "legend"))
        around(axes, "clear", before=lambda given: self._clear(given["self"].figure, given["self"]))
        around(module.Figure, "clear", before=lambda given: self._clear(given["self"], None))
        around(
            module.Figure, "savefig", lambda given, _: self._saved(given["self"], given["fname"])
        )
        around(module.Figure, "show", before=lambda given: self.shown(given["self"]))

    def watch_pyplot(self, module: types.ModuleType) -> None:
        # This runs before pyplot's own handler, which closes all figures.
        atexit.register(self._gallery.tracer.guarded, self._show_open)
        self._gallery.around(module, "show", lambda *_: self._show_all())
        self._gallery.around(module, "close", lambda *_: self._forget_closed())

    def watch_calls(self, module: types.ModuleType) -> None:
        for path, reader in calls.READERS.get(module.__name__, {}).items():
            owner, _, name = path.rpartition(".")
            starts: list[int] = []
            self._gallery.around(
                getattr(module, owner, None) if owner else module,
                name,
                partial(self._read_call, reader, starts),
                lambda _, starts=starts: starts.append(len(self._made)),  # type: ignore[misc]
            )

    def _read_call(self, reader: calls.Reader, starts: list[int], given: Any, result: Any) -> None:
        made = [own for own in self._made[starts.pop() :] if own.artist.axes]
        try:
            reader(given, result, made)
        except Exception:  # another version of the library
            for own in made:
                own.layers = [shapes.unread("marks")]

    def sheet(self, figure: Any) -> _Sheet:
        figure = figure.figure  # the whole, if it is a part of one
        return self._sheets.setdefault(figure, _Sheet(figure))

    def _added(self, artist: Any) -> None:
        if not is_mark(artist):
            return  # a legend, a text or an arrow
        if self._made and self._made[-1].artist is artist:
            return  # in some versions, `axline` calls `add_line`
        if artist.axes.get_label() == "<colorbar>" or "matplotlib.colorbar" in (
            callers := [*_callers()]
        ):
            return
        is_ready_made = any(
            name.startswith(_READY_MADE) or not name.startswith(_PLAIN) for name in callers
        )
        drawn = Drawn(artist, self._gallery.step(), is_ready_made)
        self.sheet(artist.axes.figure).drawn.append(drawn)
        self._made.append(drawn)
        if hasattr(artist, "get_segments") and any(n.startswith(_TREES) for n in callers):
            drawn.layers, drawn.is_ready_made = calls.as_joins(artist), False
        if hasattr(artist, "get_ydata") and (known := self._gallery.densities):
            drawn.layers = calls.as_density(artist, known)

    def _set(self, part: str, given: dict[str, Any], _: Any) -> None:
        """Record the statement that set an axis or legend, unless a library did so as it drew."""
        if all(
            name.startswith(("pyport", "matplotlib.pyplot", "matplotlib.artist"))
            for name in _callers()
        ):
            axes = given["self"]
            self.sheet(axes.figure).steps.setdefault(axes, {})[part] = self._gallery.step()

    def _saved(self, figure: Any, target: Any) -> None:
        if exhibit := self.shown(figure):
            exhibit.saved_as(target)

    def shown(self, figure: Any, step: int | None = None) -> Exhibit | None:
        """Record a figure as shown. If it is unchanged, the earlier exhibit is returned."""
        if (sheet := self._sheets.get(figure)) is None:
            return None
        live = [
            own
            for own in sheet.drawn
            if own.artist.axes in figure.axes and own.artist.get_visible()
        ]
        # On a screen, `show()` would have taken the earlier ones away.
        fresh = [own for own in live if own not in sheet.seen] or live
        by_axes = dict(sorted(_by_axes(fresh).items(), key=lambda own: figure.axes.index(own[0])))
        state = live, [(axes.get_xscale(), axes.get_yscale()) for axes in figure.axes]
        if sheet.exhibit and state == sheet.state:
            return sheet.exhibit
        panels = {axes: self._panel(sheet, axes, own) for axes, own in by_axes.items()}
        by_axes = {axes: own for axes, own in by_axes.items() if panels[axes].layers}
        step = self._gallery.step() if step is None else step
        sheet.exhibit, sheet.state = Exhibit([panels[axes] for axes in by_axes], step), state
        self._gallery.exhibits.append(sheet.exhibit)
        if self._gallery.wants_pictures and len(self._gallery.exhibits) <= MOST_PICTURES:
            self._unpictured.append((sheet.exhibit, sheet, by_axes))
        return sheet.exhibit

    def _panel(self, sheet: _Sheet, axes: Any, drawn: list[Drawn]) -> Panel:
        if sheet.built:
            return sheet.built.get(axes, Panel(()))
        try:
            return panel_of(axes, drawn, sheet.steps.get(axes, {}))
        except Exception:  # an artist that is not as its class promises
            return Panel((replace(shapes.unread("marks"), step=drawn[0].step),))

    def _open_figures(self) -> list[Any]:
        helpers = sys.modules.get("matplotlib._pylab_helpers")
        managers = helpers.Gcf.get_all_fig_managers() if helpers else ()
        return [own.canvas.figure for own in sorted(managers, key=lambda own: own.num)]

    def _show_open(self) -> None:
        for figure in self._open_figures():
            if (sheet := self._sheets.get(figure)) and sheet.drawn:
                fresh = [own for own in sheet.drawn if own not in sheet.seen] or sheet.drawn
                self.shown(figure, fresh[0].step)
                sheet.seen.update(sheet.drawn)

    def _show_all(self) -> None:
        """Show the open figures, and close them as a user would, unless a script may save them."""
        self._show_open()
        points = self._gallery.tracer.points
        if self._is_in_cells() or not any("savefig" in point.syntax.calls for point in points):
            self._close_all()

    def _is_in_cells(self) -> bool:
        return bool(self._gallery.tracer.hidden)

    def _end_cell(self) -> None:
        """Show and close all figures at the end of a cell, as a notebook's backend does."""
        self._show_open()
        self._close_all()

    def _close_all(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
            self._forget_closed()

    def _forget_closed(self) -> None:
        """Free all but the latest closed figures, which may yet be saved, to bound memory."""
        self._made.clear()
        is_open = {*self._open_figures()}
        done = [f for f, sheet in self._sheets.items() if f not in is_open and sheet.exhibit]
        for figure in done[:-MOST_PICTURES]:
            del self._sheets[figure]

    def _clear(self, figure: Any, axes: Any) -> None:
        if sheet := self._sheets.get(figure):
            gone = [own for own in sheet.drawn if axes in (None, own.artist.axes)]
            if gone:
                self._take_pictures(sheet)
                sheet.drawn = [own for own in sheet.drawn if axes not in (None, own.artist.axes)]

    def begin_trial(self) -> Callable[[], list[Panel]]:
        """Start a trial. The function returned reads what has been drawn since, and removes it."""
        first, figures = len(self._made), self._open_figures()

        def end() -> list[Panel]:
            made, self._made = self._made[first:], self._made[:first]
            panels = []
            for axes, drawn in _by_axes([own for own in made if own.artist.axes]).items():
                sheet = self.sheet(axes.figure)
                panels.append(self._panel(sheet, axes, drawn))
                sheet.drawn = [own for own in sheet.drawn if own not in drawn]
                for own in drawn:
                    own.artist.remove()
            for figure in (own for own in self._open_figures() if own not in figures):
                sys.modules["matplotlib.pyplot"].close(figure)
            return panels

        return end

    def _end(self, _: dict[str, Any]) -> None:
        self._take_pictures(None)

    def _take_pictures(self, only: _Sheet | None) -> None:
        due = [own for own in self._unpictured if only in (None, own[1])]
        self._unpictured = [own for own in self._unpictured if own not in due]
        for exhibit, sheet, by_axes in due:
            picture = _picture(
                sheet, {own for drawn in by_axes.values() for own in drawn}, only is None
            )
            exhibit.panels = [
                replace(panel, picture=picture, frame=tuple(axes.get_position().extents.tolist()))
                for panel, axes in zip(exhibit.panels, by_axes, strict=True)
            ]


def _by_axes(drawn: list[Drawn]) -> dict[Any, list[Drawn]]:
    found: dict[Any, list[Drawn]] = {}
    for own in drawn:
        found.setdefault(own.artist.axes, []).append(own)
    return found


def _picture(sheet: _Sheet, shown: set[Drawn], is_last: bool) -> bytes | None:
    """Render a figure with only the artists `shown`. Unless `is_last`, its layout must stay."""
    figure, file = sheet.figure, io.BytesIO()
    hidden = [own.artist for own in sheet.drawn if own not in shown and own.artist.get_visible()]
    engine, positions = figure._layout_engine, [axes._position.frozen() for axes in figure.axes]
    try:
        figure._layout_engine = engine if is_last else None
        for artist in hidden:
            artist.set_visible(False)
        with sys.modules["matplotlib"].rc_context({"savefig.bbox": None}):
            figure.savefig(file, format="png", dpi=PICTURE_WIDTH / figure.get_figwidth())
    except Exception:  # the program never drew it, and would have failed if it had
        return None
    finally:
        figure._layout_engine = engine
        for artist in hidden:
            artist.set_visible(True)
        for axes, position in zip(figure.axes, () if is_last else positions, strict=False):
            axes._position.set(position)
    return small_picture(file.getvalue())


def _callers() -> Iterator[str]:
    """The modules between here and the program's own code."""
    frame: types.FrameType | None = sys._getframe(1)
    while frame and not is_users(frame.f_code.co_filename):
        if (name := frame.f_globals.get("__name__", "")) == "__main__":
            return
        yield name
        frame = frame.f_back


def watcher_of(gallery: Gallery) -> Pyplot:
    if __name__ not in gallery.watchers:
        gallery.watchers[__name__] = Pyplot(gallery)
    watcher: Pyplot = gallery.watchers[__name__]
    return watcher


def watch(module: types.ModuleType, gallery: Gallery) -> None:
    watcher = watcher_of(gallery)
    if module.__name__ == "matplotlib.figure":
        watcher.watch_figures(module)
    elif module.__name__ == "matplotlib.pyplot":
        watcher.watch_pyplot(module)
    watcher.watch_calls(module)
