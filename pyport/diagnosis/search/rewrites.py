"""Variants of a statement from the recipes for what R's statement calls."""

import ast
from collections.abc import Iterator, Sequence

from pyport.diagnosis.recipes import Recipe
from pyport.diagnosis.search.code import Code, called
from pyport.diagnosis.search.options import Callees, position_of, takes
from pyport.diagnosis.search.patterns import Match, related
from pyport.diagnosis.search.task import RStatement, Variant, Way
from pyport.diagnosis.search.translation import Translator
from pyport.sources.r_syntax import Call, parts_of

_REPLACEABLE = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.Compare, ast.UnaryOp)
_MOST_PARTS, _MOST_NODES, _MOST_STAND_INS = 14, 14, 7


def recipe_options(
    code: Code, callees: Callees, originals: Sequence[RStatement], translator: Translator
) -> Iterator[Variant]:
    """The port calls the recipe's function, and lacks only its options."""
    for original in originals:
        for part in parts_of(original.code):
            found = [match for match in related(part, translator.names) if match.recipe.python]
            for match in found:
                for text in _with_options_of(match, code, callees, translator):
                    why = _why(match.recipe)
                    yield Variant(text, Way.RECIPE, why, bool(match.spare), original.site)


def recipe_rewrites(
    code: Code, originals: Sequence[RStatement], translator: Translator
) -> Iterator[Variant]:
    """A part of the port's statement gives way to the translation of a part of R's."""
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
                variant = Variant(
                    code.replaced({node: python.text}),
                    Way.RECIPE if recipe else Way.TYPO,
                    _why(recipe) if recipe else "R's statement computes it in another way.",
                    bool(python.guesses),
                    original.site,
                    python.libraries,
                    is_rewrite=True,
                )
                variants.append(
                    (python.guesses, not recipe, len(python.text) + len(code.of(node)), variant)
                )
        yield from (variant for *_, variant in sorted(variants, key=lambda found: found[:3]))


def _why(recipe: Recipe) -> str:
    return f"R's {recipe.r} is {recipe.python}. {recipe.note}".strip().replace("`", "")


def _with_options_of(
    match: Match, code: Code, callees: Callees, translator: Translator
) -> Iterator[str]:
    template = Code(match.recipe.python)
    for wanted in template.calls:
        options = {}
        for keyword in (keyword for keyword in wanted.keywords if keyword.arg):
            used = {node.id for node in ast.walk(keyword) if isinstance(node, ast.Name)}
            holes = {n: translator.hole(n, match.holes[n]) for n in used & match.holes.keys()}
            value = next(translator.filled(template.of(keyword.value), holes), None)
            if value and not value.libraries:
                options[str(keyword.arg)] = value.text
        name = called(wanted).removeprefix("nan")
        for call in code.calls:
            function = callees.get(code.span(call))
            own = {option: value for option, value in options.items() if takes(function, option)}
            if name not in (
                called(call).removeprefix("nan"),
                str(getattr(function, "__name__", "")),
            ):
                continue
            for chosen in (*({option: value} for option, value in own.items()), own):
                places = {option: position_of(option, call, function) for option in chosen}
                named = {
                    o: v
                    for o, v in chosen.items()
                    if places[o] is None or called(call) == "partial"
                }
                changes = code.with_options(call, named)
                for option in chosen.keys() - named.keys():
                    changes[code.span(call.args[places[option] or 0])] = chosen[option]
                yield code.spliced(changes)


def _is_replaceable(node: ast.AST, code: Code) -> bool:
    parent = code.parents.get(node)
    if node is getattr(parent, "func", None) or isinstance(getattr(node, "ctx", None), ast.Store):
        return False
    if isinstance(node, ast.Call) and isinstance(parent, ast.Expr):
        return called(node) not in ("print", "display") and not called(node).startswith("to_")
    is_value = isinstance(parent, ast.Assign | ast.Return) and isinstance(node, ast.Name)
    return is_value or isinstance(node, _REPLACEABLE)


def _stand_ins(node: ast.expr, code: Code) -> list[str]:
    """The values that it works on, and its own, to which R may do one thing more."""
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
