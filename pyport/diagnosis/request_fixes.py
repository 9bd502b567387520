"""Edit a request for random numbers so that it is R's, and prove that by running the port."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from pyport.comparison.result import DIFFERING, Cause, Verdict
from pyport.diagnosis.fixes import Fix, Port
from pyport.diagnosis.requests import advice, relation
from pyport.diagnosis.search.code import Code
from pyport.errors import PyportError
from pyport.matching.findings import Finding
from pyport.matching.stages import Matching
from pyport.sources.edits import Edit
from pyport.sources.site import Site
from pyport.trace.draws import SEED, SIZE, Disparity, Request, Source
from pyport.trace.run import run

# Each costs a run of the port.
_MOST_TRIED = 4

# The arguments of each function, as far as they may be given by position. Some names are those of
# several libraries' functions. After a `*` come those that are given only by name.
_SIGNATURES = {
    "normal logistic": ["loc scale size"],
    "gauss normalvariate lognormvariate": ["mu sigma"],
    "lognormal": ["mean sigma size"],
    "uniform": ["low high size", "loc scale size"],
    "exponential": ["scale size"],
    "expovariate": ["lambd"],
    "gamma": ["shape scale size", "a loc scale size"],
    "norm expon cauchy": ["loc scale size"],
    "lognorm": ["s loc scale size"],
    "binomial binom negative_binomial nbinom": ["n p size"],
    "geometric geom bernoulli": ["p size"],
    "poisson": ["lam size", "mu loc size"],
    "beta": ["a b size"],
    "chisquare standard_t chi2 t": ["df size"],
    "random random_sample standard_normal": ["size"],
    "integers randint": ["low high size"],
    "randrange": ["start stop"],
    "choice": ["a size replace p"],
    "choices": ["population weights * k"],
    "sample": [
        "n frac replace weights * random_state",
        "n * fraction with_replacement seed",
        "population k",
    ],
    "resample": ["* replace n_samples sample_weight random_state"],
    "train_test_split ShuffleSplit StratifiedShuffleSplit": [
        "* test_size train_size stratify random_state"
    ],
    "KFold StratifiedKFold": ["n_splits"],
}
# For each aspect of a request, the arguments that may set it in Python, and those in R.
_ARGUMENTS = {
    "location": ("loc mu low", "mean min location"),
    "scale": ("scale sigma lambd high", "sd scale max rate"),
    "meanlog": ("mean mu scale", "meanlog"),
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
    "folds": ("n_splits", ""),
    SIZE: ("size k n_samples frac fraction test_size train_size n", "size n"),
    SEED: ("random_state seed", ""),
}


def fix_request(finding: Finding, matching: Matching, port: Port) -> Fix | None:
    origin = finding.origin
    assert origin
    assert origin.request
    request, site = origin.request, origin.python.site
    if request.site and request.site.unit == site.unit:
        site = request.site if request.site.line <= site.line <= request.site.last_line else site
    source = matching.graphs.r.program.trace.sources[request.sources[0]]
    for edit in islice(_edits(site, request, source), _MOST_TRIED):
        try:
            after = port.match(run(port.program, edit))
        except PyportError:
            continue
        if _is_proved(request, matching, after):
            follows = {f.r.index for f in matching.findings if f.r and finding.name in f.follows}
            is_partial = not follows.isdisjoint(_with_verdict(after, *DIFFERING))
            return Fix(
                edit, Cause("other-request", advice(request)), site, origin.r.site, is_partial
            )
    return None


def _with_verdict(matching: Matching, *verdicts: Verdict) -> set[int]:
    return {f.r.index for f in matching.findings if f.r and f.verdict in verdicts}


def _is_proved(request: Request, before: Matching, after: Matching) -> bool:
    """Whether it is now R's request, and nothing that agreed has been lost."""
    requests = after.graphs.python.program.trace.sharing.requests
    now = [own for own in requests if own.sources[:1] == request.sources[:1]]
    if (
        not now
        or any(own.refusal for own in now)
        or sum(bool(own.disparity) for own in now)
        >= sum(
            bool(own.disparity)
            for own in before.graphs.python.program.trace.sharing.requests
            if own.sources[:1] == request.sources[:1]
        )
    ):
        return False
    return _with_verdict(before, Verdict.OK).isdisjoint(_with_verdict(after, *DIFFERING))


def _edits(site: Site, request: Request, source: Source) -> Iterator[Edit]:
    """Of a statement, or of the head of a loop."""
    margin = re.match(r"\s*", site.code)[0]  # type: ignore[index]
    text = site.code.removeprefix(margin)
    ending = " pass" * bool(re.search(r":\s*$", text))
    try:
        code = Code(text + ending)
    except SyntaxError:
        return
    assert request.disparity
    calls = (call for call in code.calls if request.function in _names_of(call))
    changed = (
        new for call in calls for new in _changed(code, call, request, request.disparity, source)
    )
    for new in dict.fromkeys(changed):
        if new != code.text:
            yield Edit(
                site.file, site.cell, site.line, site.code, margin + new.removesuffix(ending)
            )


def _names_of(call: ast.Call) -> list[str]:
    """`norm` for `stats.norm.rvs(...)`."""
    return ast.unparse(call.func).removesuffix(".rvs").split(".")[-1:]


def _changed(
    code: Code, call: ast.Call, request: Request, disparity: Disparity, source: Source
) -> Iterator[str]:
    """The statement with one argument of the call changed, added or taken away."""
    in_python, in_r = (own.split() for own in _ARGUMENTS.get(disparity.aspect, ("", "")))
    spelled = [own for name in in_r if (own := _in_python(source.arguments.get(name, "")))]
    for signature in _signatures(call, request.function):
        places = signature.partition("*")[0].split()
        given = dict(zip(places, call.args, strict=False)) | {k.arg: k.value for k in call.keywords}
        names = [name for name in in_python if name in signature.split()]
        name = next((name for name in names if name in given), next(iter(names), None))
        if name is None:
            continue
        node = given.get(name)
        if node and (disparity.aspect == SEED or disparity.r == "none"):
            yield _replaced(code, node, "None")
            continue
        for value in _values(code, name, node, given, disparity, spelled):
            yield _replaced(code, node, value) if node else _added(code, call, f"{name}={value}")
        if node and len(call.args) > 1 and disparity.aspect not in (SIZE, "replace"):
            (a, b), (c, d) = map(code.span, call.args[:2])
            between = code.between
            yield (
                between(0, a)
                + between(c, d)
                + between(b, c)
                + between(a, b)
                + between(d, len(code.text))
            )


def _signatures(call: ast.Call, function: str) -> list[str]:
    """Those that have all its keywords. scipy's are the later ones."""
    found = next((own for names, own in _SIGNATURES.items() if function in names.split()), [])
    is_scipys = bool(re.search(r"\.rvs$|stats\.", ast.unparse(call.func)))
    keywords = {keyword.arg for keyword in call.keywords}
    ordered = found[::-1] if is_scipys else found
    return sorted(ordered, key=lambda own: len(keywords - {*own.split()}))[:2]


def _values(
    code: Code,
    name: str,
    node: ast.expr | None,
    given: dict[str | None, ast.expr],
    disparity: Disparity,
    spelled: list[str],
) -> Iterator[str]:
    """What the argument might be instead, the likeliest first. `spelled` is R's, as Python."""
    aspect, r, python = disparity.aspect, disparity.r, disparity.python
    if aspect == "replace":
        yield str(bool(r))
    elif aspect == "weights":
        for own in spelled:
            yield from [own] * (name != "p" or own.startswith("["))
            yield (
                f"{_operand(own)} / sum({own})"
                if not own.startswith("[")
                else f"[w / sum({own}) for w in {own}]"
            )
    elif node is None:
        yield from spelled
    elif aspect == "n" and not isinstance(r, str) and not isinstance(python, str):
        yield from [_shifted(code, node, int(r - python))] * (abs(r - python) == 1)
    else:
        text, low = code.of(node), given.get("loc")
        yield from _undone(code, node, relation(disparity))
        if (
            low
            and name == "scale"
            and "low" not in given
            and isinstance(r, float)
            and isinstance(python, float)
        ):
            yield from [f"{text} - {_operand(code.of(low))}"] * (not relation(disparity))
        yield from (
            own for own in spelled if name not in ("frac", "fraction", "test_size", "train_size")
        )
    is_typed = isinstance(node, ast.Constant) and not isinstance(r, str) and aspect != "replace"
    if (
        is_typed
        and isinstance(value := getattr(node, "value", None), int | float)
        and value
        and python
    ):
        # A share of the rows moves as their number does, which was rounded.
        digits = 2 if 0 < value < 1 and aspect == SIZE else 12
        yield f"{value * float(r) / float(python):.{digits}g}"


def _undone(code: Code, node: ast.expr, related: str) -> Iterator[str]:
    text = code.of(node)
    match related, node:
        case "square", ast.BinOp(inner, ast.Pow(), ast.Constant(2)):
            yield code.of(inner)
        case "square", _:
            yield f"{_operand(text)} ** 0.5"
        case "root", ast.Call(function, [inner]) if ast.unparse(function).endswith("sqrt"):
            yield code.of(inner)
        case "root", _:
            yield f"{_operand(text)} ** 2"
        case "reciprocal", ast.BinOp(ast.Constant(1), ast.Div(), inner):
            yield code.of(inner)
        case "reciprocal", _:
            yield f"1 / {_operand(text)}"
        case "complement", ast.BinOp(ast.Constant(1), ast.Sub(), inner):
            yield code.of(inner)
        case "complement", _:
            yield f"1 - {_operand(text)}"


def _shifted(code: Code, node: ast.expr, step: int) -> str:
    match node:
        case ast.Constant(int(value)):
            return str(value + step)
        case ast.BinOp(inner, ast.Sub() | ast.Add() as sign, ast.Constant(1)):
            if isinstance(sign, ast.Sub) == (step > 0):
                return code.of(inner)
    return f"{code.of(node)} {'+' if step > 0 else '-'} 1"


def _operand(text: str) -> str:
    is_compound = isinstance(
        ast.parse(f"({text})", mode="eval").body, ast.BinOp | ast.UnaryOp | ast.IfExp
    )
    return f"({text})" if is_compound else text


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
    ends = [code.span(own)[1] for own in (*call.args, *call.keywords)]  # type: ignore[arg-type]
    at = max(ends, default=code.span(call)[1] - 1)
    return code.between(0, at) + ", " * bool(ends) + argument + code.between(at, len(code.text))
