"""Variants of a statement that take a constant, operator, column or function from R's."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from pyport.comparison.vocabulary import key
from pyport.diagnosis.search.checking import conditions_of
from pyport.diagnosis.search.code import Code, called, literal
from pyport.diagnosis.search.task import RStatement, Variant, Way
from pyport.diagnosis.search.translation import OPERATORS, Python, Translator
from pyport.sources.r_syntax import (
    COMPARISONS,
    Call,
    Constant,
    Expression,
    Symbol,
    deparse,
    parts_of,
)

_KINDS = ["< <= > >= == !=", "+ - * / ** % //", "& |", "and or"]
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
# Functions that are easily taken for each other, each with the R functions that it stands for.
_SIBLINGS = [
    {"mean": "mean colMeans rowMeans", "median": "median", "sum": "sum colSums rowSums xtabs wt"}
    | {"min": "min", "max": "max", "std": "sd", "var": "var", "first": "first", "last": "last"}
    | {
        "size": "n length nrow",
        "count": "n length",
        "sem": "",
        "nunique": "n_distinct unique uniqueN",
    },
    {"nanmean": "mean", "nanmedian": "median", "nansum": "sum", "nanstd": "sd", "nanvar": "var"},
    {"floor": "floor", "ceil": "ceiling", "round": "round", "trunc": "trunc as.integer"},
    {
        "log": "log",
        "log10": "log10",
        "log2": "log2",
        "log1p": "log1p",
        "sqrt": "sqrt",
        "exp": "exp",
    },
    {"minimum": "pmin", "maximum": "pmax"},
    {"argmin": "which.min", "argmax": "which.max"},
    {"idxmin": "which.min slice_min", "idxmax": "which.max slice_max"},
    {"nsmallest": "slice_min", "nlargest": "slice_max"},
    {"cumsum": "cumsum", "cumprod": "cumprod", "cummax": "cummax", "cummin": "cummin"},
    {"head": "head slice_head", "tail": "tail slice_tail"},
    {"any": "any", "all": "all"},
    {"lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    {"lower": "tolower str_to_lower", "upper": "toupper str_to_upper"},
    {"ffill": "fill na.locf nafill", "bfill": "fill"},
    {"ttest_ind": "t.test", "ttest_rel": "t.test", "mannwhitneyu": "wilcox.test"}
    | {"wilcoxon": "wilcox.test", "ranksums": "", "f_oneway": "aov", "kruskal": "kruskal.test"},
    {"pearsonr": "cor cor.test", "spearmanr": "cor cor.test", "kendalltau": "cor cor.test"},
    {"ARIMA": "arima Arima", "SARIMAX": "", "AutoReg": "ar ar.ols"},
    {"logit": "glm", "probit": "glm"},
    {"left": "left_join all.x", "inner": "inner_join merge", "outer": "full_join all"}
    | {"right": "right_join all.y"},
]
_SKIPPING = {"mean", "median", "sum", "std", "var", "min", "max", "quantile", "percentile", "prod"}
_POSITIONS = {"which", "which.min", "which.max", "match", "order"}
_INDEXES = {"index", "argmax", "argmin", "idxmax", "idxmin", "argsort", "flatnonzero"}
_ARGUMENT_TERMS = ("offset", "strata", "cluster")
_SHARED_ARGUMENTS = {"offset", "strata", "weights", "alternative", "method", "df", "scale"}


def typos(code: Code, originals: Sequence[RStatement], translator: Translator) -> Iterator[Variant]:
    """Yield variants that fix a typo. Replacing something that R has too is only a guess."""
    everywhere = [part for original in originals for part in parts_of(original.code)]
    names = {name for part in everywhere for name in _names_in(part, translator)}
    # A column that R uses and the port never does is likely to be meant, in place of any other.
    unused = tuple(f"{name}, not" for name in names if key(name) in translator.names.unused)

    def of_kind(kind: Callable[..., Iterator[_Typo]]) -> Iterator[Variant]:
        for original in originals:
            for text, old, has, is_guess in kind(code, [*parts_of(original.code)], translator):
                is_guess = is_guess or (
                    kind is _columns and old in names and not has.startswith(unused)
                )
                yield Variant(text, Way.TYPO, f"R's statement has {has}.", is_guess, original.site)

    common = _operators, _constants, _functions, _formulas
    for kind in (*common, _named_constants, _in_strings, _positions, _subsets):
        yield from of_kind(kind)
    for original in originals:
        yield from _arguments(code, original, translator)
    yield from of_kind(_columns)


def evident_typos(
    code: Code, originals: Sequence[RStatement], translator: Translator
) -> Iterator[Variant]:
    """Yield variants that replace a constant, operator or function that R's statements lack."""
    parts = [part for original in originals for part in parts_of(original.code)]
    in_r = {OPERATORS.get(str(part.function)) for part in parts if isinstance(part, Call)}
    found = (
        own
        for kind in (_functions, _constants, _operators, _named_constants)
        for own in kind(code, parts, translator)
    )
    # R's likeliest statement comes first, and so does its constant.
    for text, old, has, is_guess in found:
        if not (is_guess or old in in_r):
            yield Variant(text, Way.TYPO, f"R's statement has {has}.")


def _names_in(part: Expression, translator: Translator) -> Iterator[str]:
    """The port's names for a variable or a column of R's."""
    if isinstance(part, Call) and part.function == "$":
        part = part.values[1]
    if isinstance(part, Symbol):
        yield from (own.text for own in translator.translations(part))
    yield translator.column_name(deparse(part).strip('"')) or ""


# The new text, what it replaces, what R has, and whether that is a guess.
_Typo = tuple[str, str, str, bool]


def _operators(code: Code, parts: list[Expression], _: Translator) -> Iterator[_Typo]:
    in_r = {OPERATORS.get(str(p.function), "") for p in parts if isinstance(p, Call)}
    in_r |= {_MIRRORED[name] for name in in_r & _MIRRORED.keys()}
    for node in code.nodes:
        match node:
            case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
                sides = [left, right]
            case ast.Compare(left, _, rest):
                sides = [left, *rest]
            case ast.BoolOp(_, values):
                sides = values
            case _:
                continue
        for first, second in zip(sides, sides[1:], strict=False):  # noqa: RUF007
            span = code.span(first)[1], code.span(second)[0]
            gap = code.between(*span)
            old = re.sub(r"[\s()\\]", "", gap).removesuffix("=" * isinstance(node, ast.AugAssign))
            kind = next((kind.split() for kind in _KINDS if old in kind.split()), [])
            for new in sorted(in_r.intersection(kind) - {old}):
                yield (
                    code.spliced({span: gap.replace(old, new, 1)}),
                    old,
                    f"{new}, not {old}",
                    False,
                )


def _constants(code: Code, parts: list[Expression], _: Translator) -> Iterator[_Typo]:
    in_r = [part.value for part in parts if isinstance(part, Constant)]
    nodes = [node for node in code.nodes if isinstance(node, ast.Constant)]
    in_python = {node.value for node in nodes}
    numbers = [abs(value) for value in in_r if isinstance(value, float)]
    for node in nodes[:60]:
        choices: list[tuple[float | str, bool]] = []
        if isinstance(node.value, str):
            choices = [(value, False) for value in in_r if isinstance(value, str)]
        elif isinstance(node.value, int | float) and not isinstance(node.value, bool):
            choices = [(number, False) for number in numbers]
            # A level may be a percentage, or its complement.
            others = (m for n in numbers for m in (n * 100, n / 100, 1 - n) if 0 < n < 1 or m < 1)
            choices += [(float(f"{number:.12g}"), True) for number in others if number > 0]
        is_foreign = node.value not in (*in_r, *numbers)
        for value, is_guess in [*dict.fromkeys(choices)][:40]:
            if value != node.value and (is_foreign or value not in in_python):
                has = f"{literal(value)}, not {code.of(node)}"
                yield (
                    code.replaced({node: literal(value)}),
                    code.of(node),
                    has,
                    is_guess or not is_foreign,
                )


def _named_constants(
    code: Code, parts: list[Expression], translator: Translator
) -> Iterator[_Typo]:
    """Replace a variable by one that holds R's constant, or add the 1 that it is short of that."""
    in_r = {p.value for p in parts if isinstance(p, Constant) and isinstance(p.value, float)}
    known = translator.numbers
    for node in code.nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in known:
            old, value = node.id, known[node.id]
            texts = {name: own for name, own in known.items() if own in in_r}
            if isinstance(value, int) and isinstance(
                getattr(code.parents[node], "op", None), ast.Add | ast.Sub
            ):
                texts |= {f"{old} + 1": value + 1, f"{old} - 1": value - 1}
            for text, number in texts.items() if value not in in_r else ():
                if number in in_r:
                    has = f"{literal(number)}, and {old} is {literal(value)}"
                    yield code.replaced({node: text}), old, has, text not in known


def _in_strings(code: Code, parts: list[Expression], _: Translator) -> Iterator[_Typo]:
    """Replace a number or a comparison that R lacks within a formula or a query."""
    numbers = [
        literal(abs(p.value))
        for p in parts
        if isinstance(p, Constant) and isinstance(p.value, float)
    ]
    signs = [str(p.function) for p in parts if isinstance(p, Call) and p.function in COMPARISONS]
    for node in code.nodes:
        if (
            isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and re.search("[~<>=]", node.value)
        ):
            text = code.of(node)
            for pattern, in_r in ((r"(?<![\w.])\d+\.?\d*", numbers), (r"[<>]=?|[=!]=", signs)):
                for old in re.finditer(pattern, text):
                    for new in (new for new in dict.fromkeys(in_r) if new != old[0]):
                        edited = code.spliced(
                            {code.span(node): text[: old.start()] + new + text[old.end() :]}
                        )
                        yield edited, old[0], f"{new}, not {old[0]}", old[0] in in_r


def _positions(code: Code, parts: list[Expression], _: Translator) -> Iterator[_Typo]:
    """Add 1 to a position, where R's statement asks for one too."""
    in_r = _POSITIONS.intersection(p.function for p in parts if isinstance(p, Call))
    for call in code.calls if in_r else ():
        if called(call) in _INDEXES:
            has = f"{min(in_r)}, which counts from 1"
            yield code.replaced({call: f"{code.of(call)} + 1"}), "", has, False


def _subsets(code: Code, parts: list[Expression], translator: Translator) -> Iterator[_Typo]:
    """Limit the dropping of rows to the columns that R's statement names."""
    fields = (p.values[1] for p in parts if isinstance(p, Call) and p.function == "$")
    names = (deparse(p).strip('"') for p in (*fields, *parts) if not isinstance(p, Call))
    columns = [*dict.fromkeys(filter(None, map(translator.column_name, names)))]
    for call in code.calls if columns else ():
        if called(call) in ("dropna", "drop_duplicates", "duplicated") and not call.args:
            subset = f"[{', '.join(map(literal, columns))}]"
            text = code.spliced(code.with_options(call, {"subset": subset}))
            yield text, "", f"only {', '.join(columns)}", False


def _functions(code: Code, parts: list[Expression], _: Translator) -> Iterator[_Typo]:
    calls = [part for part in parts if isinstance(part, Call)]
    in_r = {str(call.function) for call in calls} | {n for call in calls for n, _ in call.arguments}
    in_r |= {part.name for part in parts if isinstance(part, Symbol)}
    for node in code.nodes:
        match node:
            case ast.Attribute(attr=old) | ast.Name(id=old) | ast.Constant(str(old)):
                start, end = code.span(node)
            case _:
                continue
        head, tail = code.of(node).rpartition(old)[::2]
        if old.removeprefix("nan") in _SKIPPING and code.of(node) == f"np.{old}":
            skips = not old.startswith("nan")
            if skips == bool(in_r & {"na.rm", "na.omit", "is.na"}):
                new, has = (
                    ("nan" + old, "na.rm") if skips else (old.removeprefix("nan"), "no na.rm")
                )
                yield code.spliced({(start, end): head + new}), old, has, False
        for siblings in (siblings for siblings in _SIBLINGS if old in siblings):
            for new, functions in siblings.items():
                if new != old and (named := in_r.intersection(functions.split())):
                    has = f"{min(named)}, which is {new} and not {old}"
                    yield code.spliced({(start, end): head + new + tail}), old, has, False


def _formulas(code: Code, parts: list[Expression], translator: Translator) -> Iterator[_Typo]:
    formulas = [part for part in parts if isinstance(part, Call) and part.function == "~"]
    for node in code.nodes:
        if isinstance(node, ast.Constant) and isinstance(old := node.value, str) and "~" in old:
            response, _, rest = old.partition("~")
            for formula in formulas:
                terms = [translator.formula(term) for term in _terms(formula.values[-1])]
                texts = [f"{response}~ {' + '.join(terms)}", translator.formula(formula)]
                texts += [f"{response}~ {term} +{rest}" for term in terms if term not in rest]
                for text in texts:
                    yield code.replaced({node: literal(text)}), old, deparse(formula), False


def _terms(code: Expression) -> Iterator[Expression]:
    """A formula's terms, less random effects, offsets and strata: in Python those are arguments."""
    match code:
        case Call("+"):
            yield from (term for part in code.values for term in _terms(part))
        case Call("|"):
            yield from _terms(code.values[0])
        case Call("(", ((_, Call("|" | "||")),)):
            pass
        case _ if getattr(code, "function", "") not in _ARGUMENT_TERMS:
            yield code


def _arguments(code: Code, original: RStatement, translator: Translator) -> Iterator[Variant]:
    """Yield variants that add an argument of R's call to the port's, under the same name."""
    calls = [part for part in parts_of(original.code) if isinstance(part, Call)]
    given = [(name, value) for call in calls for name, value in call.arguments if name and value]
    given += [(str(c.function), c.values[0]) for c in calls if c.function in _ARGUMENT_TERMS]
    for name, value in (pair for pair in given if pair[0] in _SHARED_ARGUMENTS):
        found = [own for own in translator.translations(value)[:3] if translator.is_imported(own)]
        if column := translator.column_name(deparse(value)):
            found.append(Python(f"[{literal(column)}]"))
        for call, python in product(code.calls, found):
            text, checked = (
                own and code.spliced(code.with_options(call, {name: own}))
                for own in (python.text, python.checked)
            )
            why = f"R's statement has {name} = {deparse(value)}.{conditions_of(python.recipes)}"
            yield Variant(text, Way.TYPO, why, original=original.site, checked=checked)


def _columns(code: Code, parts: list[Expression], translator: Translator) -> Iterator[_Typo]:
    """Yield typos that replace a column or a variable with one that R's statement uses."""
    fields = (p.values[1] for p in parts if isinstance(p, Call) and p.function == "$")
    symbols = [*dict.fromkeys(part for part in (*parts, *fields) if isinstance(part, Symbol))]
    columns = [*filter(None, (translator.column_name(symbol.name) for symbol in symbols))]
    variables = [own.text for s in symbols for own in translator.translations(s)[:1]]
    for node in code.nodes:
        if isinstance(getattr(node, "ctx", None), ast.Store):
            continue
        match node:
            case ast.Constant(str(old)) if translator.column_name(old):
                texts = {new: literal(new) for new in columns}
                parent = code.parents[node]
                if (
                    isinstance(parent, ast.List | ast.Call)
                    and node not in getattr(parent, "args", [node])[1:]
                ):
                    both = "{}, {}" if isinstance(parent, ast.List) else "[{}, {}]"
                    for new in (new for new in columns if literal(new)[1:-1] not in code.text):
                        text = code.spliced(
                            {code.span(node): both.format(code.of(node), literal(new))}
                        )
                        yield text, old, f"{new} too", True
            case ast.Attribute(owner, old) if translator.column_name(old):
                texts = {new: f"{code.of(owner)}.{new}" for new in columns if new.isidentifier()}
            case ast.Name(old) if translator.is_data(old):
                texts = {new: new for new in variables if new.isidentifier()}
            case _:
                continue
        for new, text in texts.items():
            if new != old:
                yield code.replaced({node: text}), old, f"{new}, not {old}", False
