"""Altair's charts, from their Vega-Lite specifications.

A browser computes their aggregates, bins and boxes, so those are computed here instead. Of the
transforms, only a straight regression, a loess and a density are read.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyport.adapters.figures import shapes
from pyport.adapters.figures.scales import Scale, Stacks
from pyport.adapters.figures.shapes import layer
from pyport.comparison.figures.estimates import box_of
from pyport.comparison.figures.model import Layer, Mark, Panel

Spec = Mapping[str, Any]
_AGGREGATES = {"sum": "sum", "mean": "mean", "average": "mean", "median": "median", "min": "min"}
_AGGREGATES |= {
    "max": "max",
    "count": "size",
    "stdev": "std",
    "stderr": "sem",
    "distinct": "nunique",
}
_KINDS = {"nominal": "category", "ordinal": "category", "temporal": "date"}
_GROUPING = "color", "fill", "stroke", "shape", "strokeDash", "xOffset", "yOffset", "detail"
_STEPS = {"step-after": "after", "step-before": "before", "step": "midway"}


class _Unreadable(Exception):
    pass


@dataclass
class _View:
    """One panel. Each layer has its own data and channels."""

    parts: list[tuple[Spec, pd.DataFrame]]
    title: str = ""
    facet: tuple[str, ...] = ()
    scales: dict[str, Scale] = field(default_factory=dict)


def panels_of(spec: Spec) -> list[Panel]:
    panels = []
    for view in _views(spec, {}, spec.get("datasets", {})):
        layers = [own for part in view.parts for own in _layers(*part, view)]
        axes = [view.scales.get(name, Scale()).axis() for name in "xy"]
        panels.append(shapes.panel(layers, axes, title=view.title, facet=view.facet))
    return panels


def _inherited(spec: Spec, outer: Spec) -> Spec:
    encoding = {**outer.get("encoding", {}), **spec.get("encoding", {})}
    transform = [*outer.get("transform", ()), *spec.get("transform", ())]
    return {"data": outer.get("data"), **spec, "encoding": encoding, "transform": transform}


def _units(spec: Spec) -> list[Spec]:
    layers = (unit for own in spec.get("layer", ()) for unit in _units(_inherited(own, spec)))
    return [*layers] if "layer" in spec else [spec]


def _views(given: Spec, outer: Spec, datasets: Spec) -> Iterator[_View]:
    spec = _inherited(given, outer)
    if parts := [own for name in ("hconcat", "vconcat", "concat") for own in spec.get(name, ())]:
        yield from (view for own in parts for view in _views(own, spec, datasets))
        return
    facet = spec.get("facet") or {
        n: spec["encoding"][n] for n in ("row", "column", "facet") if n in spec["encoding"]
    }
    fields = [facet["field"]] if "field" in facet else [own["field"] for own in facet.values()]
    units = _units(_inherited(spec["spec"], spec) if "spec" in spec else spec)
    tables = [pd.DataFrame(u["data"].get("values") or datasets[u["data"]["name"]]) for u in units]
    title = spec.get("title", "")
    title = str(title.get("text", "") if isinstance(title, dict) else title)
    for values in tables[0][fields].drop_duplicates().itertuples(index=False) if fields else [()]:
        rows = (
            own[(own[fields] == [*values]).all(axis=1)] if fields and fields[0] in own else own
            for own in tables
        )
        yield _View([*zip(units, rows, strict=True)], title, tuple(map(str, values)))


def _layers(spec: Spec, table: pd.DataFrame, view: _View) -> list[Layer]:
    mark = spec["mark"] if isinstance(spec["mark"], dict) else {"type": spec["mark"]}
    if mark["type"] == "text":
        return []
    try:
        return [*_Unit(mark, spec["encoding"], spec["transform"], view).layers(table)]
    except _Unreadable as what:
        return [shapes.unread(str(what))]


@dataclass
class _Unit:
    mark: Spec
    channels: Spec
    transforms: list[Spec]
    view: _View
    stacks: Stacks = field(default_factory=Stacks)

    def layers(self, table: pd.DataFrame) -> Iterator[Layer]:
        used = {n: c for n, c in self.channels.items() if n in ("x", "y", "x2", "y2", *_GROUPING)}
        if any("timeUnit" in own or own.get("stack") == "center" for own in used.values()):
            raise _Unreadable("time units or centred stacks")
        keys = [n for n in _GROUPING if used.get(n, {}).get("type") in ("nominal", "ordinal")]
        fields = [*dict.fromkeys(used[name]["field"] for name in keys)]
        binned = next((name for name in "xy" if used.get(name, {}).get("bin")), None)
        if not (self.transforms or binned):
            table = self._aggregated(table, used, fields)
        for values, rows in table.groupby(fields, sort=True) if fields else [((), table)]:
            if self.transforms:
                found = self._transformed(rows)
            else:
                found = [self._histogram(rows, binned)] if binned else self._marks(rows, table)
            group = ", ".join(map(str, values))
            yield from (replace(own, group=group, look=group) for own in found)

    def _aggregated(self, table: pd.DataFrame, used: Spec, fields: list[str]) -> pd.DataFrame:
        """Apply the aggregates, and return a table with a column for each channel, such as "@x"."""
        summaries = {name: own for name, own in used.items() if "aggregate" in own}
        plain = {name: own for name, own in used.items() if name not in summaries}
        columns = {
            f"@{n}": table[c["field"]] if "field" in c else c["datum"]
            for n, c in plain.items()
            if {"field", "datum"} & {*c}
        }
        table = table.assign(**columns, **{"@": 0})
        if not summaries:
            return table
        if unknown := {str(own["aggregate"]) for own in summaries.values()} - _AGGREGATES.keys():
            raise _Unreadable(f"aggregate {min(unknown)}")
        named = {
            f"@{n}": (c.get("field", "@"), _AGGREGATES[c["aggregate"]])
            for n, c in summaries.items()
        }
        return table.groupby(["@", *columns, *fields], as_index=False, sort=False).agg(**named)

    def _scale(self, name: str, table: pd.DataFrame | None = None) -> Scale:
        if name not in self.view.scales:
            own = self.channels[name]
            options = own.get("scale") or {}
            kind = _KINDS.get(own.get("type"), options.get("type", "linear"))
            order = self._order(name, table) if kind == "category" and table is not None else []
            # Categories run down the page.
            is_reversed = bool(options.get("reverse")) != (kind == "category" and name == "y")
            title = str(own.get("title") or own.get("field", ""))
            self.view.scales[name] = Scale(kind, title, is_reversed, [*map(str, order)])
        return self.view.scales[name]

    def _order(self, name: str, table: pd.DataFrame) -> list[Any]:
        rule, values = self.channels[name].get("sort", "ascending"), table[f"@{name}"]
        if rule is None or isinstance(rule, list):
            return rule or []
        if rule in ("ascending", "descending"):
            return sorted(values.dropna().unique(), reverse=rule == "descending")
        if isinstance(rule, str):
            rule = {"encoding": rule.lstrip("-"), "order": "descending" * rule.startswith("-")}
        by = f"@{rule['encoding']}" if "encoding" in rule else rule.get("field")
        if by not in table:
            raise _Unreadable("order of categories")
        totals = table.groupby(values)[by].agg(_AGGREGATES[rule.get("op", "sum")])
        return [
            *totals.sort_values(ascending=rule.get("order") != "descending", kind="stable").index
        ]

    def _marks(self, rows: pd.DataFrame, whole: pd.DataFrame) -> list[Layer]:
        kind = self.mark["type"]
        at = {
            n: self._scale(n[0], whole).numbers(rows[f"@{n}"])
            for n in ("x", "y", "x2", "y2")
            if f"@{n}" in rows
        }
        if kind == "rule" and len(at) == 1:
            return [layer(Mark.RULE, "x" in at, y=np.unique(next(iter(at.values()))))]
        is_flipped = "x2" in at or (
            "y2" not in at
            and self.channels.get("x", {}).get("type") == "quantitative"
            and self.channels.get("y", {}).get("type") != "quantitative"
        )
        is_flipped = is_flipped or ("aggregate" in self.channels.get("x", {}) and kind == "bar")
        along, across = ("y", "x") if is_flipped else ("x", "y")
        x, y = at.get(along, np.zeros(len(rows))), at[across]
        points, order = layer(Mark.POINT, is_flipped, x=x, y=y), np.argsort(x, kind="stable")
        if f"{across}2" in at and kind in ("rule", "errorbar"):
            return [layer(Mark.INTERVAL, is_flipped, x=x, low=y, high=at[f"{across}2"])]
        if f"{across}2" in at and kind in ("area", "errorband"):
            return [shapes.ribbon(x[order], y[order], at[f"{across}2"][order], is_flipped)]
        if kind in ("point", "circle", "square"):
            return [points]
        if kind == "line":
            rises, ends = _STEPS.get(self.mark.get("interpolate", "")), (x[order], y[order])
            lines = shapes.line(
                *(shapes.steps(*ends, rises) if rises else ends)[:: -1 if is_flipped else 1]
            )
            return lines + [points] * bool(self.mark.get("point"))
        if kind == "boxplot":
            reach = 0 if (extent := self.mark.get("extent", 1.5)) == "min-max" else extent
            return [part for _, own in shapes.split(points, x) for part in box_of(own, reach)]
        if (
            kind == "rect"
            and "@color" in rows
            and len(at) == 2
            and self.channels["color"]["type"] == "quantitative"
        ):
            return [layer(Mark.TILE, x=at["x"], y=at["y"], value=rows["@color"])]
        if kind in ("bar", "area") and len(at) <= 2:
            stack = self.channels[across].get("stack", True)
            if stack == "normalize":
                y = (
                    y
                    / whole.groupby(f"@{along}")[f"@{across}"]
                    .transform("sum")[rows.index]
                    .to_numpy()
                )
            bases = (
                self.stacks if stack and f"{along}Offset" not in self.channels else Stacks()
            ).bases(x, y)
            if kind == "area":
                return [shapes.ribbon(x[order], bases[order], (bases + y)[order], is_flipped)]
            return [layer(Mark.BAR, is_flipped, x=x, base=bases, y=bases + y)]
        raise _Unreadable(f"{kind} marks")

    def _histogram(self, rows: pd.DataFrame, name: str) -> Layer:
        own, other = self.channels[name], self.channels.get("x" if name == "y" else "y", {})
        if other.get("aggregate") != "count" or self.mark["type"] != "bar":
            raise _Unreadable("binned marks")
        values = self._scale(name).numbers(rows[own["field"]].dropna())
        options = own["bin"] if isinstance(own["bin"], dict) else {}
        bins, choices = (
            options.get("maxbins", 10),
            {"bins": options["maxbins"]} if "maxbins" in options else {},
        )
        if step := options.get("step"):
            bins = np.arange(values.min() // step, values.max() // step + 2) * step
            choices = {"width": step}
        counts, edges = np.histogram(values, bins)
        return shapes.histogram(edges, counts, values, name == "y", **choices)

    def _transformed(self, rows: pd.DataFrame) -> list[Layer]:
        (transform, *rest) = self.transforms
        if not rest and "density" in transform and not transform.get("cumulative"):
            choices = (
                {"bandwidth": transform["bandwidth"], "own_rule": 1}
                if "bandwidth" in transform
                else {}
            )
            return [shapes.density(rows[transform["density"]], **choices)]
        method = "loess" if "loess" in transform else transform.get("method", "linear")
        name = transform.get("regression") or transform.get("loess")
        if rest or not name or method not in ("linear", "loess"):
            raise _Unreadable("transformed marks")
        x, y = rows[[transform["on"], name]].dropna().to_numpy(float).T
        ends = np.array([x.min(), x.max()])
        fitted = layer(Mark.LINE, x=ends, y=np.polyval(np.polyfit(x, y, 1), ends))
        choices = {"method": "local"} if method == "loess" else {}
        return [replace(fitted, given={"x": x, "y": y}, choices=choices)]
