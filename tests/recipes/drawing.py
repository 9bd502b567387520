"""Random values for a recipe's holes, in the forms in which a port may hold them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.spatial import distance

LENGTHS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 12, 20, 25, 30, 49, 50, 60, 100, 130]
STYLES = ["smooth"] * 4 + ["halves", "tenths", "cents", "integers", "integers", "large", "constant"]
# A list or a nullable column may make the Python raise, which the search sees. It may not mislead.
FORMS = ["array"] * 3 + ["series", "shuffled", "shuffled", "apart", "mixed", "list", "nullable"]
PATTERNS = ["a.", "ab", "^a", "b$", "[a-c]+", "[^a-z]", "a|ab", "ab|c", "b*", "(a)(b)", "a{2}", "."]
PATTERNS += [r"\.", r"\s+", r"^\s+|\s+$", r"\d+", r"\w+", r"\W", r"\bab", r"\<a", r"[\d]", "a.*?b"]
PATTERNS += ["[[:punct:]]", "[[:space:]]+", "[^[:alnum:] ]", "[[:upper:][:digit:]]", "[[:alpha:]]+"]
PATTERNS += ["[[:lower:]_]", "[^[:digit:].]", "A"]
TEXTS = ["A.b ab", " abab ", "", "a.c", "xa", "aab-12", "\tB_c! ", "NA", "ab", "3.5 [x]\\~", "c"]
ODD_TEXTS = ["Çab", "straße", "b\u00a0", "ab\n", "İé", "a\u2003٣"]
FORMULAS = {
    "formula": ["y ~ x", "y ~ g + x", "y ~ x + g", "y ~ g * x", "y ~ x + z", "y ~ g", "y ~ x - 1"],
    "binary": ["hit ~ x", "hit ~ g + x"],
    "counted": ["n ~ x", "n ~ g + x"],
    "positive": ["size ~ x", "size ~ g + x"],
}


@dataclass
class Case:
    """`in_r` has the same values with no index, and `setup` is R code that makes the rest."""

    values: dict = field(default_factory=dict)
    in_r: dict = field(default_factory=dict)
    setup: str = ""
    may_raise: bool = False
    is_iterative: bool = False


class Drawing:
    """The values of one case share a length, a style and a form, as those of one table do."""

    def __init__(self, recipe, random):
        self.random, self.kinds, self.case = random, recipe.kinds, Case()
        self.n, self.width = self.pick(LENGTHS), self.pick([1, 2, 3, 3, 4])
        self.style, self.form = self.pick(STYLES), self.pick(FORMS)
        self.has_gaps, self.is_ragged = self.chance(0.3), self.chance(0.2)
        self.index = random.permutation(self.n) * self.pick([1, 1, 3])
        self.dimensions = self.pick([0, 1, 1, 1, 2])
        self.case.may_raise = self.form in ("list", "nullable")

    def drawn(self):
        for hole, kind in self.kinds.items():
            if hole not in self.case.values:
                plain = getattr(self, f"_{kind}")(hole)
                self.case.values.setdefault(hole, self.dressed(plain))
                if plain is not None:
                    self.case.in_r[hole] = _for_r(plain)
        return self.case

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def chance(self, p):
        return self.random.random() < p

    def length(self):
        return self.pick(LENGTHS) if self.is_ragged else self.n

    def numbers(self, shape, hole=""):
        random, is_typical = self.random, self.chance(0.9)
        if hole in ("counts", "k", "size", "odd") and is_typical:
            return random.integers(0, self.pick([3, 7, 30]), shape)
        if hole in ("probs", "p") and is_typical:
            exact = random.integers(0, 101, shape) / 100
            return exact if self.chance(0.5) else random.random(shape) ** self.pick([1, 1, 5])
        smooth = random.normal(self.pick([0, 1.5]), 2, shape)
        found = {
            "smooth": smooth,
            "halves": np.round(smooth * 2) / 2,
            "tenths": np.round(smooth, 1),
            "cents": (np.round(smooth * 10) * 10 + 5) / self.pick([100, 1000]),
            "integers": np.round(smooth).astype(int),
            "large": np.round(smooth * 300, 1),
            "constant": np.full(shape, self.pick([0.0, 0.1, 2.0])),
        }[self.style]
        if hole in ("w", "a", "b") and is_typical:
            return np.abs(found) + self.pick([0, 1])
        if hole == "grid" and is_typical and self.chance(0.7):
            return np.cumsum(np.abs(found) + 1) - 3
        return found

    def gapped(self, values, gap=np.nan):
        if not self.has_gaps or self.chance(0.25):
            return values
        lost = self.random.random(np.shape(values)) < max(0.1, 1 / (np.size(values) + 1))
        return np.where(lost, gap, values)

    def dressed(self, plain):
        form = self.pick(["array", "apart"]) if self.form == "mixed" else self.form
        if isinstance(plain, np.ndarray) and plain.ndim:
            if form == "list":
                return plain.tolist()
            if form == "array":
                return plain.copy()
            # Few recipes for matrices are meant for frames.
            self.case.may_raise |= plain.ndim == 2
            plain = pd.Series(plain) if plain.ndim == 1 else pd.DataFrame(plain)
        if not isinstance(plain, pd.Series | pd.DataFrame):
            return plain
        if form == "nullable":
            return plain.convert_dtypes()
        if form == "shuffled" and len(plain) == self.n:
            return plain.set_axis(self.index)
        is_odd = form in ("shuffled", "apart")
        return plain.set_axis(self.random.permutation(len(plain))) if is_odd else plain.copy()

    def _vector(self, hole):
        if hole == "gaps":
            gaps = distance.pdist(self.numbers((min(self.n, 25) + 1, self.width + 1)))
            self.case.setup += "gaps <- structure(gaps, class = 'dist', Diag = FALSE, Upper = FALSE"
            self.case.setup += ", Size = round((1 + sqrt(1 + 8 * length(gaps))) / 2));"
            return gaps
        if hole == "w" and "x" in self.case.in_r and self.chance(0.4):
            return self.case.in_r["x"].notna().to_numpy() * self.random.integers(1, 4)
        if hole == "shares":
            weights = self.random.integers(1, 9, len(self.case.values["wins"]))
            return weights / weights.sum()
        if hole in ("at", "inside") and "grid" in self.case.in_r and self.chance(0.7):
            knots = np.asarray(self.case.in_r["grid"], float)
            return self.gapped(np.append(knots[:3], (knots[1:] + knots[:-1])[:5] / 2))
        if hole == "point" and "series" in self.kinds and self.chance(0.7):
            return self.numbers(self.pick([2, 3, 4, 5]))
        if hole == "point" and len(self.kinds) == 1:
            return self.numbers(self.pick([2, 3, 4, 5, 8, 11, 30]))
        if hole in ("point", "place") and not self.is_ragged:
            return self.gapped(self.numbers(self.width))
        if hole == "x" and "breaks" in self.kinds and self.chance(0.3):
            return self.gapped(self.random.integers(-30, 31, self.n) / 10)
        return self.gapped(self.numbers(self.length(), hole))

    def _data(self, hole):
        return self._matrix(hole) if self.dimensions == 2 else self._vector(hole)

    def _addends(self, hole):
        return self._cells(hole) if self.dimensions == 2 else self._steps(hole)

    def _steps(self, hole):
        return self._vector(hole) > 0 if self.chance(0.2) else self._vector(hole)

    def _cells(self, hole):
        return self._matrix(hole) > 0 if self.chance(0.2) else self._matrix(hole)

    def _points(self, hole):
        return self._number(hole) if self.dimensions == 0 else self._vector(hole)

    def _array(self, hole):
        shape = [(), self.length(), (self.n, self.width)][self.dimensions * self.chance(0.9)]
        found = self.gapped(np.asarray(self.numbers(shape, hole)))
        if hole == "x" and "k" in self.kinds and self.chance(0.4):  # halves, for rounding
            self.case.values["k"] = self.case.in_r["k"] = digits = self.pick([1, 2])
            found = np.asarray((np.round(found * 10) * 10 + 5) / 10 ** (digits + 1))
        if self.chance(0.1):
            found = np.where(self.random.random(shape) < 0.2, self.pick([np.inf, -np.inf]), found)
        return found if found.ndim else found.item()

    def _parameter(self, hole):
        return self.numbers(self.length(), hole) if self.chance(0.2) else self._number(hole)

    def _values(self, hole):
        return self.labels() if self.dimensions == 2 else self._vector(hole)

    def _anything(self, hole):
        found = self._values(hole)
        return found if self.chance(0.7) else "u" if self.dimensions == 2 else 1.5

    def _probabilities(self, hole):
        found = self.numbers(self.pick([1, 3, 12, 60]), hole)
        return self.gapped(found) if self.dimensions else found[0].item()

    def _tallies(self, hole):
        wins = self.case.in_r.get("wins", 0)
        return self.random.integers(0, self.pick([4, 40]), self.width) + np.asarray(wins)

    def _breaks(self, _):
        found = self.pick([np.arange(-11, 12) * 0.3, np.array([-9, -1, 0.5, 2, 12]), [0, 1]])
        wide = self.pick([0, 0, 5000, np.inf])
        return np.array([-wide, *found, wide] if wide else found)

    def _flags(self, _):
        flags = self.random.random(self.length()) < self.pick([0, 0.5, 0.5, 1])
        return pd.Series(self.gapped(flags, None), dtype="boolean") if self.has_gaps else flags

    def _number(self, hole):
        if hole == "share" and self.chance(0.9):
            return self.pick([0, 0.05, 0.1, 0.1, 0.2, 0.25, 0.3, 0.5, 0.7, -0.1, 2])
        if hole == "high" and self.chance(0.6):
            return np.ravel(self.case.in_r["low"])[0] + self.pick([0, 1, 3, 4.5, 0.3, 7])
        return self.numbers(1, hole)[0].item()

    def _fraction(self, _):
        return self.pick([0.5, 0.95, 0.1, 2 / 3, round(self.random.uniform(0.05, 0.95), 3)])

    def _whole(self, hole):
        return self.pick([0, -1, -2]) if self.chance(0.3) else self._count(hole)

    def _count(self, hole):
        return self.pick(
            [1, 2, 4, 6, 11, 20, 21, 60] if hole == "size" else [1, 2, 2, 3, 3, 4, 5, 10]
        )

    def _matrix(self, _):
        return self.gapped(self.numbers((self.n, self.width)))

    def _square(self, hole):
        points = self.numbers((self.width + self.pick([0, 5]), self.width))
        if self.chance(0.3):
            return points[: self.width]
        if hole == "apart":
            return distance.squareform(distance.pdist(points))
        return points.T @ points

    def _table(self, _):
        shape = self.pick([(2, 2), (2, 2), (2, 2), (2, 3), (3, 3), (4, 2)])
        return self.random.integers(0, self.pick([3, 8, 25]), shape)

    def labels(self, choices=("b", "a", "C", "é"), n=None):
        choices = np.array(choices[: self.pick([1, 2, 2, 2, 3, 3, 4])], object)
        return self.gapped(self.random.choice(choices, n or self.length()), None)

    def _groups(self, _):
        way = self.pick(["text", "text", "text", "numbers", "factor", "truth"])
        if way == "truth":
            return self.random.random(self.length()) < 0.5
        if way == "numbers":
            return self.labels((10, 2, 1, 3)).astype(float)
        found = self.labels()
        if way == "text":
            return found
        unused = ["z"] * self.chance(0.3)
        return pd.Series(pd.Categorical(found, [*unused, *pd.Series(found).dropna().unique()]))

    def _labels(self, hole):
        if hole == "bins":
            breaks = self.case.values["breaks"]
            return [f"bin {at}" for at in range(len(breaks) - 1 if np.ndim(breaks) else breaks)][
                ::-1
            ]
        return self.pick([["C", "a"], ["b"], ["z", "a", "b"]])

    def _text(self, hole):
        if hole in ("s", "h"):
            choices = np.array(TEXTS + ODD_TEXTS * self.chance(0.3), object)
            found = self.gapped(self.random.choice(choices, self.length()), None)
            return pd.Series(found, dtype=self.pick([object, None]))
        usual = "%Y-%m-%d" if hole == "written" else "%d/%m/%Y"
        layout = usual + self.pick(["", "", "", " %H:%M"])
        return self._dates(hole).dt.strftime(layout)

    def _string(self, hole):
        return self.pick(
            {
                "pattern": PATTERNS,
                "word": ["ab", "a", ".", " ", "_", r"\1", r"\\", "é"],
                "layout": ["%Y-%m (%j)", "%d %b %y", "%A %B", "%H:%M:%S", "%U %W %V %u", "%e"],
                "side": ["less", "greater"],
            }[hole]
        )

    def _replacement(self, hole):
        return "" if self.chance(0.2) else self._string(hole)

    def _dates(self, _):
        days = self.random.integers(-400, 1500, self.length())
        seconds = self.random.integers(0, 86400, len(days)) * (self.style == "smooth")
        since = pd.to_timedelta(self.gapped(days * 86400 + seconds), "s")
        return pd.Series(pd.Timestamp(self.pick(["2019-12-28", "1969-06-01"])) + since)

    def _frame(self, hole):
        if hole == "data":
            return self.observations()
        n = min(self.length(), 30)
        keys = ("b", "a", "C", "é") if hole == "d" else ("a", "z", "b", "C")
        columns = {"key": self.labels(keys, n), "part": self.random.integers(0, 2, n)}
        columns["col" if hole == "d" else "extra"] = self.gapped(self.numbers(n))
        found = pd.DataFrame(columns)
        if "e" not in self.kinds and self.chance(0.2):
            return found.assign(key=pd.Categorical(found["key"], ["z", "b", "a", "C", "é"]))
        return found if "by" not in self.kinds or self.width > 2 else found.drop(columns="part")

    def observations(self):
        n, random = self.n, self.random
        columns = {name: self.gapped(self.numbers(n)) for name in ("x", "y")}
        columns |= {"z": self.numbers(n), "g": self.labels(n=n), "hit": random.integers(0, 2, n)}
        columns["n"] = random.negative_binomial(self.pick([1, 20]), self.pick([0.2, 0.8]), n)
        return pd.DataFrame(columns | {"size": random.gamma(3, size=n)})

    def _column(self, hole):
        if hole == "by":
            return "key"
        self.case.values[hole] = hole
        return None

    def _columns(self, _):
        return ["key", "part"] if self.width > 2 else "key"

    def _formula(self, hole):
        self.case.values[hole] = self.pick(FORMULAS[hole])
        self.case.setup += f"{hole} <- {self.case.values[hole]};"

    def _function(self, hole):
        name = self.pick(["median", "max", "sum"])
        self.case.values[hole] = getattr(np, name)
        self.case.setup += f"{hole} <- {name};"

    def _linear(self, hole):
        formula, data = self.pick(FORMULAS["formula"]), self.fitted_data()
        if self.chance(0.6):
            return self.fit(hole, f"lm({formula}, data)", lambda: smf.ols(formula, data).fit())
        weights = self.random.integers(self.pick([0, 1, 1]), 5, self.n) / 2
        self.case.in_r["weights"] = weights
        in_r = f"lm({formula}, data, weights = weights)"
        return self.fit(hole, in_r, lambda: smf.wls(formula, data, weights=weights).fit())

    def _model(self, hole):
        way = self.pick(["linear", "linear", "binomial", "poisson", "logit"])
        if way == "linear":
            return self._linear(hole)
        formula = self.pick(FORMULAS["counted" if way == "poisson" else "binary"])
        family = sm.families.Poisson() if way == "poisson" else sm.families.Binomial()
        data, self.case.is_iterative = self.fitted_data(), True

        def make():
            model = (
                smf.logit(formula, data)
                if way == "logit"
                else smf.glm(formula, data, family=family)
            )
            return model.fit(disp=0)

        in_r = f"glm({formula}, {type(family).__name__.lower()}, data, epsilon = 1e-12)"
        return self.fit(hole, in_r, make)

    def fitted_data(self):
        self.case.in_r["data"] = self.observations()
        self.form = "shuffled" if self.form == "nullable" else self.form
        self.case.values["data"] = self.dressed(self.case.in_r["data"])
        return self.case.values["data"]

    def fit(self, hole, in_r, make):
        self.case.setup += f"{hole} <- {in_r};"
        try:
            self.case.values[hole] = make()
        except Exception:  # too few rows are left, so there is no fit to ask about
            self.case.values[hole] = None


def _for_r(plain):
    """In a Series every missing value reaches R as NA, as it would from a file."""
    if isinstance(plain, np.ndarray) and plain.ndim == 1:
        return pd.Series(plain)
    return plain
