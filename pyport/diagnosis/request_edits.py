"""Edits of one argument that may make a request for random numbers R's, the likeliest first."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pyport.comparison.closeness import close
from pyport.comparison.forms import Table
from pyport.diagnosis.requests import relation
from pyport.diagnosis.search.code import Code
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Program
from pyport.sources.edits import Edit
from pyport.sources.site import Site
from pyport.trace.draws import NO_STRATA, SEED, SIZE, Disparity, Request, Source
from pyport.trace.kinds import Kind

# The arguments of each function. After a `*` come those that are given only by name. Where several
# libraries have a function of one name, numpy's or pandas' comes first.
_SIGNATURES = {
    "normal logistic norm expon cauchy": ["loc scale size"],
    "gauss normalvariate lognormvariate": ["mu sigma"],
    "lognormal": ["mean sigma size"],
    "lognorm": ["s loc scale size"],
    "uniform": ["low high size", "loc scale size"],
    "exponential": ["scale size"],
    "expovariate": ["lambd"],
    "gamma": ["shape scale size", "a loc scale size"],
    "binomial binom negative_binomial nbinom": ["n p size"],
    "geometric geom bernoulli": ["p size"],
    "poisson": ["lam size", "mu loc size"],
    "beta": ["a b size"],
    "chisquare standard_t chi2 t": ["df size"],
    "random random_sample standard_normal rand randn": ["size"],
    "integers randint": ["low high size"],
    "randrange": ["start stop"],
    "choice": ["a size replace p"],
    "choices": ["population weights * k"],
    "sample": [
        "n frac replace weights * random_state",
        "n * fraction with_replacement seed",
        "population k",
    ],
    "resample": ["* replace n_samples sample_weight stratify random_state"],
    "train_test_split": ["* test_size train_size stratify random_state"],
    "ShuffleSplit StratifiedShuffleSplit": ["n_splits * test_size train_size"],
    "KFold StratifiedKFold": ["n_splits"],
}
_SHARES = "frac fraction test_size train_size"
# For each aspect of a request, the arguments that may set it in Python, and those in R.
_ARGUMENTS = {
    "location": ("loc mu low", "mean min location"),
    "scale": ("scale sigma lambd high", "sd scale max"),
    "meanlog": ("mean mu", "meanlog"),
    "sdlog": ("sigma s", "sdlog"),
    "shape": ("shape a", "shape"),
    "shape1": ("a", "shape1"),
    "shape2": ("b", "shape2"),
    "df": ("df", "df"),
    "trials": ("n", "size"),
    "successes": ("n", "size"),
    "prob": ("p", "prob"),
    "lambda": ("lam mu", "lambda"),
    "n": ("high stop low start a", ""),
    "replace": ("replace with_replacement", ""),
    "weights": ("p weights sample_weight", "prob"),
    "strata": ("stratify", "y strata"),
    "folds": ("n_splits", ""),
    SIZE: (f"size k n_samples n {_SHARES}", "size n"),
    SEED: ("random_state seed", ""),
}


def edits_of(site: Site, request: Request, source: Source, port: Program) -> Iterator[Edit]:
    """Of a statement, or of the head of a loop."""
    text = site.code.lstrip()
    margin, ending = site.code.removesuffix(text), " pass" * bool(re.search(r":\s*$", text))
    try:
        code = Code(text + ending)
    except SyntaxError:
        return
    assert request.disparity
    editor = _Editor(code, request, request.disparity, source, port)
    for new in dict.fromkeys(new for call in code.calls for new in editor.changed(call)):
        if new != code.text:
            yield Edit(
                site.file, site.cell, site.line, site.code, margin + new.removesuffix(ending)
            )


@dataclass(frozen=True)
class _Editor:
    code: Code
    request: Request
    disparity: Disparity
    source: Source
    port: Program

    def changed(self, call: ast.Call) -> Iterator[str]:
        """The statement with an argument of the call changed or added, or with two swapped."""
        code, disparity = self.code, self.disparity
        wanted = _ARGUMENTS.get(disparity.aspect, ("", ""))[0].split()
        for signature in _signatures(call, self.request.function):
            given = dict(zip(signature.partition("*")[0].split(), call.args, strict=False))
            given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
            names = [name for name in wanted if name in signature.split()]
            for name in [name for name in names if name in given][:1] or names[:1]:
                for value in self._values(name, given):
                    if name in given:
                        yield _replaced(code, given[name], value)
                    else:
                        yield _added(code, call, f"{name}={value}")
            if len(call.args) > 1 and self.request.law != "sample" and disparity.aspect != SIZE:
                first, second = call.args[:2]
                start, end = code.span(first)[0], code.span(second)[1]
                swapped = f"{code.of(second)}, {code.of(first)}"
                yield code.between(0, start) + swapped + code.between(end, len(code.text))

    def _values(self, name: str, given: dict[str, ast.expr]) -> Iterator[str]:
        aspect, r = self.disparity.aspect, self.disparity.r
        if aspect == "replace":
            yield str(bool(r))
        elif aspect == SEED or r == "none" or (aspect == "strata" and r == NO_STRATA):
            yield from ["None"] * (name in given)
        elif aspect == "weights":
            for own in (*self._holders_of_weights(), *self._as_in_r()):
                yield from _as_shares(own) if name == "p" else [own]
        elif aspect == "strata":
            yield from self._holders_of_strata()
        elif name in given:
            yield from self._numbers(name, given)
        else:
            yield from self._as_in_r()

    def _numbers(self, name: str, given: dict[str, ast.expr]) -> Iterator[str]:
        code, node, aspect = self.code, given[name], self.disparity.aspect
        if isinstance(self.disparity.r, str) or isinstance(self.disparity.python, str):
            return
        r, python = self.disparity.r, self.disparity.python
        typed = getattr(node, "value", None) if isinstance(node, ast.Constant) else None
        if aspect == "n" and abs(r - python) == 1:
            yield _shifted(code, node, int(r - python))
        elif self.request.law == "uniform":
            yield from (
                [f"{code.of(node)} - {_operand(code.of(given['loc']))}"]
                if "loc" in given and name == "scale"
                else ()
            )
        else:
            yield from _undone(code, node, relation(self.disparity))
        yield from self._as_in_r() if name not in _SHARES else ()
        if isinstance(typed, int | float) and python and aspect != "n":
            # A share of the rows moves as their number does, which was rounded.
            digits = 2 if name in _SHARES and typed < 1 else 12
            yield f"{typed * r / python:.{digits}g}"
            yield from [f"{1 - typed:.12g}"] * (name in _SHARES and typed < 1)

    def _as_in_r(self) -> list[str]:
        names = _ARGUMENTS[self.disparity.aspect][1].split()
        return [own for name in names if (own := _in_python(self.source.arguments.get(name, "")))]

    def _columns(self) -> Iterator[tuple[str, TracedColumn]]:
        """Those of the port's variables, each with the code for it."""
        latest = {step.name: step for step in self.port.trace.of_kind(Kind.ASSIGNED)}
        for name, step in latest.items():
            for column in self.port.columns(step):
                yield f'{name}["{column.name}"]' if isinstance(step.value, Table) else name, column

    def _holders_of_weights(self) -> Iterator[str]:
        weights = np.sort(self.source.parameters["weights"][: self.source.lengths["weights"][0]])
        for text, column in self._columns():
            if column.content.is_number and column.size == len(weights):
                total = column.ordered.sum() or 1
                yield from [text] * close(column.ordered / total, weights / weights.sum(), 1e-9)

    def _holders_of_strata(self) -> Iterator[str]:
        names = {re.findall(r"\w+", own)[-1] for own in self._as_in_r()}
        return (text for text, column in self._columns() if names & {text, column.name})


def _signatures(call: ast.Call, function: str) -> list[str]:
    """None unless it calls that function. Those that have more of its keywords come first."""
    called = ast.unparse(call.func)
    if called.removesuffix(".rvs").rpartition(".")[2] != function:
        return []
    found = next((own for names, own in _SIGNATURES.items() if function in names.split()), [])
    is_scipys = re.search(r"\.rvs$|stats\.", called)
    keywords = {keyword.arg for keyword in call.keywords}
    ordered = found[::-1] if is_scipys else found
    return sorted(ordered, key=lambda own: len(keywords - {*own.split()}))[:2]


def _as_shares(weights: str) -> Iterator[str]:
    """numpy wants them to add up to 1."""
    if not weights.startswith("["):
        yield f"{_operand(weights)} / sum({weights})"
    yield weights
    yield f"[w / sum({weights}) for w in {weights}]"


def _undone(code: Code, node: ast.expr, related: str) -> Iterator[str]:
    text = _operand(code.of(node))
    match related, node:
        case "square", ast.BinOp(inner, ast.Pow(), ast.Constant(2)):
            yield code.of(inner)
        case "square", _:
            yield f"{text} ** 0.5"
        case "root", ast.Call(function, [inner]) if ast.unparse(function).endswith("sqrt"):
            yield code.of(inner)
        case "root", _:
            yield f"{text} ** 2"
        case "reciprocal", ast.BinOp(ast.Constant(1), ast.Div(), inner):
            yield code.of(inner)
        case "reciprocal", _:
            yield f"1 / {text}"
        case "complement", ast.BinOp(ast.Constant(1), ast.Sub(), inner):
            yield code.of(inner)
        case "complement", _:
            yield f"1 - {text}"


def _shifted(code: Code, node: ast.expr, step: int) -> str:
    match node, step:
        case ast.Constant(int(value)), _:
            return str(value + step)
        case (ast.BinOp(inner, ast.Sub(), ast.Constant(1)), 1) | (
            ast.BinOp(inner, ast.Add(), ast.Constant(1)),
            -1,
        ):
            return code.of(inner)
    return f"{code.of(node)} {'+' if step > 0 else '-'} 1"


def _operand(text: str) -> str:
    node = ast.parse(f"({text})", mode="eval").body
    return f"({text})" if isinstance(node, ast.BinOp | ast.UnaryOp | ast.IfExp) else text


def _in_python(r_code: str) -> str:
    """R's argument, if it is names, columns, arithmetic or a vector of those. Otherwise nothing."""
    text = re.sub(r"\$(\w+)", r'["\1"]', r_code).replace("^", "**")
    text = re.sub(r"\b(\d+)L\b", r"\1", re.sub(r"\b(nrow|length)\(", "len(", text))
    text = re.sub(r"^c\(([^()]*)\)$", r"[\1]", re.sub(r"\bsqrt\(([^()]*)\)", r"(\1) ** 0.5", text))
    try:
        tree = ast.parse(text, mode="eval")
    except SyntaxError:
        return ""
    calls = (ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call))
    return ast.unparse(tree).replace("'", '"') if {*calls} <= {"len", "sum"} else ""


def _replaced(code: Code, node: ast.expr, text: str) -> str:
    start, end = code.span(node)
    return code.between(0, start) + text + code.between(end, len(code.text))


def _added(code: Code, call: ast.Call, argument: str) -> str:
    ends = [*(code.span(a)[1] for a in call.args), *(code.span(k)[1] for k in call.keywords)]
    at = max(ends, default=code.span(call)[1] - 1)
    return code.between(0, at) + ", " * bool(ends) + argument + code.between(at, len(code.text))
