"""Variants of a statement from the recipes for what R's statement calls."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from pyport.diagnosis.recipes import Recipe
from pyport.diagnosis.search.checking import conditions_of, wrapped
from pyport.diagnosis.search.code import Code, called
from pyport.diagnosis.search.options import Callees, position_of, takes
from pyport.diagnosis.search.patterns import Match, related
from pyport.diagnosis.search.task import RStatement, Variant, Way
from pyport.diagnosis.search.translation import Python, Translator
from pyport.sources.r_syntax import Call, parts_of

_REPLACEABLE = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.Compare, ast.UnaryOp)
_MOST_PARTS, _MOST_NODES, _MOST_STAND_INS = 14, 14, 7


def recipe_options(
    code: Code, callees: Callees, originals: Sequence[RStatement], translator: Translator
) -> Iterator[Variant]:
    """Yield variants that add a recipe's options, where the port already calls its function."""
    for original in originals:
        for part in parts_of(original.code):
            found = [match for match in related(part, translator.names) if match.recipe.python]
            for match in found:
                for python in _with_options_of(match, code, callees, translator):
                    yield Variant(
                        python.text,
                        Way.RECIPE,
                        _why(match.recipe) + conditions_of(python.recipes),
                        bool(match.spare),
                        original.site,
                        python.libraries,
                        checked=python.checked,
                    )


def recipe_rewrites(
    code: Code, originals: Sequence[RStatement], translator: Translator
) -> Iterator[Variant]:
    """Yield variants that replace a part of the statement with a translated part of R's."""
    nodes = [node for node in code.nodes if _is_replaceable(node, code)][-_MOST_NODES:]
    for original in originals:
        parts = [part for part in parts_of(original.code) if isinstance(part, Call)][:_MOST_PARTS]
        variants = []
        for node in nodes:
            assert isinstance(node, ast.expr)
            stand_ins = _stand_ins(node, code)
            for python in (p for part in parts for p in translator.translations(part, stand_ins)):
                recipe = next((own for own in python.recipes if own.note), None)
                recipe = recipe or next(iter(python.recipes), None)
                why = _why(recipe) if recipe else "R's statement computes it in another way."
                variant = Variant(
                    code.replaced({node: python.text}),
                    Way.RECIPE if recipe else Way.TYPO,
                    why + conditions_of(python.recipes),
                    bool(python.guesses),
                    original.site,
                    python.libraries,
                    is_rewrite=True,
                    checked=python.checked and code.replaced({node: python.checked}),
                )
                variants.append(
                    (python.guesses, not recipe, len(python.text) + len(code.of(node)), variant)
                )
        yield from (variant for *_, variant in sorted(variants, key=lambda found: found[:3]))


def _why(recipe: Recipe) -> str:
    return f"R's {recipe.r} is {recipe.python}. {recipe.note.replace('`', '')}".strip()


def _with_options_of(
    match: Match, code: Code, callees: Callees, translator: Translator
) -> Iterator[Python]:
    """Yield the statement with each of the recipe's options in turn, and then with all."""
    template = Code(match.recipe.python)
    for wanted, call in product(template.calls, code.calls):
        function = callees.get(code.span(call))
        names = called(call).removeprefix("nan"), str(getattr(function, "__name__", ""))
        if called(wanted).removeprefix("nan") not in names:
            continue
        holes = {name: translator.hole(name, part)[:1] for name, part in match.holes.items()}
        for name, node in _data_of(wanted, call, match.recipe).items():
            holes[name] = [Python(code.of(node))]
        needed = {hole for clause in match.recipe.clauses for hole in clause.holes}
        if not all(holes.get(hole) for hole in needed):
            continue
        options = {}
        for keyword in (k for k in wanted.keywords if k.arg and takes(function, k.arg)):
            if value := next(translator.filled(template.of(keyword.value), holes), None):
                options[str(keyword.arg)] = value
        values = {hole: holes[hole][0] for hole in sorted(needed)}
        for chosen in (*({option: value} for option, value in options.items()), options):
            if chosen:
                yield _with_options(code, call, function, chosen, match.recipe, values)


def _data_of(wanted: ast.Call, call: ast.Call, recipe: Recipe) -> dict[str, ast.expr]:
    """The parts of the port's call that stand where the recipe's call has a hole."""
    ours, theirs = wanted.func, call.func
    while isinstance(ours, ast.Attribute) and isinstance(theirs, ast.Attribute):
        ours, theirs = ours.value, theirs.value
    places = [(ours, theirs)] if called(wanted) == called(call) else []
    if called(call) == "partial":
        places += zip(wanted.args, call.args[1:], strict=False)
    elif len(call.args) >= len(wanted.args):  # not so in `x.quantile(p)` for `np.quantile(x, p)`
        places += zip(wanted.args, call.args, strict=False)
    found = {}
    for ours, theirs in places:
        if isinstance(ours, ast.Starred) or isinstance(theirs, ast.Starred):
            break
        if isinstance(ours, ast.Call) and called(ours) in ("asarray", "Series"):
            ours = ours.args[0]
        if isinstance(ours, ast.Name) and ours.id in recipe.kinds:
            found[ours.id] = theirs
    return found


def _with_options(
    code: Code,
    call: ast.Call,
    function: Any,
    options: Mapping[str, Python],
    recipe: Recipe,
    holes: Mapping[str, Python],
) -> Python:
    def edited(texts: Mapping[str, str]) -> str:
        places = {option: position_of(option, call, function) for option in texts}
        named = {o: v for o, v in texts.items() if places[o] is None or called(call) == "partial"}
        changes = code.with_options(call, named)
        for option in texts.keys() - named.keys():
            changes[code.span(call.args[places[option] or 0])] = texts[option]
        return code.spliced(changes)

    checked = {option: value.checked or value.text for option, value in options.items()}
    first, values = next(iter(checked)), {n: own.checked or own.text for n, own in holes.items()}
    checked[first] = wrapped(checked[first], recipe, values, is_whole=False)
    libraries = frozenset[str]().union(*(own.libraries for own in options.values()))
    return Python(
        edited({option: value.text for option, value in options.items()}),
        libraries=libraries.union(*(own.libraries for own in holes.values())),
        recipes=(recipe, *(used for own in options.values() for used in own.recipes)),
        checked=edited(checked),
    )


def _is_replaceable(node: ast.AST, code: Code) -> bool:
    parent = code.parents.get(node)
    if node is getattr(parent, "func", None) or isinstance(getattr(node, "ctx", None), ast.Store):
        return False
    if isinstance(node, ast.Call) and isinstance(parent, ast.Expr):
        return called(node) not in ("print", "display") and not called(node).startswith("to_")
    is_whole = isinstance(parent, ast.Assign | ast.Return | ast.For)
    is_value = is_whole and isinstance(node, ast.Name | ast.Constant | ast.List | ast.Tuple)
    return is_value or isinstance(node, _REPLACEABLE)


def _stand_ins(node: ast.expr, code: Code) -> list[str]:
    """The node's code and its operands', to try for parts of R's code that don't translate."""
    found = [node]
    for part in ast.walk(node):
        if isinstance(part, ast.Call):
            found += [*part.args, *(keyword.value for keyword in part.keywords)]
            found += [part.func.value] if isinstance(part.func, ast.Attribute) else []
        elif isinstance(part, ast.BinOp):
            found += [part.left, part.right]
    data = (p for p in found if not isinstance(p, ast.Starred | ast.Constant | ast.GeneratorExp))
    texts = (code.of(part) for part in data if part in code.nodes)
    return [*dict.fromkeys(t for t in texts if t not in ("np", "pd", "stats"))][:_MOST_STAND_INS]
