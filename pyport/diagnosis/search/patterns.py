"""Match R's calls to recipes, by the arguments that they really got."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from pyport.diagnosis.recipes import Recipe, recipes
from pyport.diagnosis.search.task import Names
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol, deparse, parse_r

# These change no number, or are taken care of apart.
_HARMLESS = {"names", "plot", "data", "trace", "control", ".groups", "use.names", "na.action"}
# In a pattern these are R's own functions, and no holes.
_FUNCTIONS = {"mean", "sd", "cumsum", "binomial", "poisson", "quasipoisson"}
_SAME = {"summarize": "summarise", "proportions": "prop.table", "drop_na": "na.omit"}
_SAME |= {"fitted.values": "fitted", "coefficients": "coef", "uniqueN": "n_distinct"}
_SAME |= {"fifelse": "ifelse", "seq.int": "seq", "mday": "day", "str_length": "nchar"}
# R gives `...` for the arguments of these, which their help pages name.
_UNSAID = {"rep": "function(x, times, length.out, each)", "round": "function(x, digits)"}

Arguments = dict[str, Expression]


@dataclass
class Match:
    """A recipe that fits a call. `spare` are the arguments that the recipe doesn't mention."""

    recipe: Recipe
    holes: Arguments = field(default_factory=dict)
    spare: Arguments = field(default_factory=dict)


def matches(code: Expression, names: Names) -> list[Match]:
    """The recipes that fit a call of R's, closest first."""
    found = []
    for recipe in _by_function().get(_name(code), ()) if isinstance(code, Call) else ():
        if _fits(recipe.pattern, code, match := Match(recipe), names):
            found.append(match)
    return sorted(found, key=lambda match: (len(match.spare), -len(match.recipe.r)))


def related(code: Expression, names: Names) -> Iterator[Match]:
    """As `matches`, and also recipes that wrap the call, as `hclust(d)$height` does `hclust(d)`."""
    yield from matches(code, names)
    for recipe in recipes() if isinstance(code, Call) else ():
        outer = recipe.pattern
        if isinstance(outer, Call) and outer.function in ("$", "cutree", "coef"):
            inner = outer.values[0]
            if isinstance(inner, Call) and _fits(inner, code, match := Match(recipe), names):
                yield match


def effective_call(code: Call, names: Names) -> str:
    """Spell out a call of R's with its constant defaults. Empty if it omits none."""
    formals = _formals(code, names)
    given = _bound(code, formals)
    unsaid = [(name, _default(name, formals, {})) for name in formals if name not in given]
    plain = [(name, value) for name, value in unsaid if isinstance(value, Constant)]
    return deparse(Call(code.function, (*code.arguments, *plain))) if plain else ""


@cache
def _by_function() -> dict[str, list[Recipe]]:
    found: dict[str, list[Recipe]] = {}
    for recipe in recipes():
        found.setdefault(_name(recipe.pattern), []).append(recipe)
    return found


def _name(code: Expression) -> str:
    if not isinstance(code, Call):
        return ""
    if isinstance(code.function, str):
        return _SAME.get(code.function, code.function)
    return f"{_name(code.function)}()"


def _fits(pattern: Expression, code: Expression, match: Match, names: Names) -> bool:
    while isinstance(code, Call) and code.function == "(":
        code = code.values[0]
    if isinstance(pattern, Symbol) and pattern.name not in _FUNCTIONS:
        return match.holes.setdefault(pattern.name, code) == code
    if isinstance(pattern, Symbol):
        return pattern.name in (_name(code) if _is_bare(code) else "", deparse(code).strip('"'))
    if isinstance(pattern, Constant):
        return _is_same(pattern, _literal(code, names))
    if not isinstance(code, Call) or _name(code) != _name(pattern):
        return False
    if not isinstance(pattern.function, str):
        if not _fits(pattern.function, code.function, match, names):  # type: ignore[arg-type]
            return False
    elif names.signatures.get(str(code.function)) == "":
        return False  # the user's own function of that name
    elif pattern.function == "$":
        (owner, part), (wanted_owner, wanted) = code.values, pattern.values
        return part == wanted and _fits(wanted_owner, owner, match, names)
    return _arguments_fit(pattern, code, match, names)


def _arguments_fit(pattern: Call, code: Call, match: Match, names: Names) -> bool:
    formals = _formals(code, names)
    wanted, given = _bound(pattern, formals), _bound(code, formals)
    for name, part in wanted.items():
        value = given.get(name) or _default(name, formals, given)
        if value is None or not _fits(part, value, match, names):
            return False
    for name in given.keys() - wanted.keys() - _HARMLESS:
        default = _default(name, formals, given)
        if not (isinstance(default, Constant) and _is_same(default, _literal(given[name], names))):
            match.spare[name] = given[name]
    return True


def _is_bare(code: Expression) -> bool:
    """Whether a call means the same as its bare name, as `binomial("logit")` does."""
    return isinstance(code, Call) and code.values in ([], [Constant("logit")], [Constant("log")])


def _literal(code: Expression, names: Names) -> Expression:
    is_setting = isinstance(code, Symbol) and code.name in names.settings
    return Constant(names.settings[deparse(code)]) if is_setting else code


def _is_same(wanted: Constant, given: Expression) -> bool:
    """Whether an argument equals a constant, allowing for R's partial matching of choices."""
    if (
        isinstance(given, Constant)
        and isinstance(given.value, str)
        and isinstance(wanted.value, str)
    ):
        return wanted.value == given.value or (
            len(given.value) > 0 and given.value.isalpha() and wanted.value.startswith(given.value)
        )
    return wanted == given


def _formals(code: Call, names: Names) -> dict[str, Expression | None]:
    name, first = str(code.function), next(iter(code.values), None)
    is_formula = isinstance(first, Call) and first.function == "~"
    plain = _parsed(_UNSAID.get(name) or names.signatures.get(name, ""))
    if not (is_formula and f"{name}~" in names.signatures):
        return plain
    # A formula method hands its further arguments on to the default one.
    own = _parsed(names.signatures[f"{name}~"])
    return own | {name: default for name, default in plain.items() if name not in own and default}


@cache
def _parsed(header: str) -> dict[str, Expression | None]:
    function = next(iter(parse_r(f"{header} NULL")), None)
    if not isinstance(function, Call):
        return {}
    return {
        name or deparse(value): value if name else None for name, value in function.arguments[:-1]
    }


def _bound(code: Call, formals: dict[str, Expression | None]) -> Arguments:
    """Bind arguments by whole name, then by prefix, then by position. The rest are numbered.

    This imitates R's match.call, because recipes are also matched in replay, with no R.
    """
    listed = [*formals]
    leading = listed[: listed.index("...")] if "..." in listed else listed
    bound: Arguments = {}
    unnamed = [formal for formal in leading if formal not in dict(code.arguments)]
    for name, value in code.arguments:
        if name and value is not None:
            starts = [formal for formal in unnamed if formal.startswith(name)]
            bound[starts[0] if name not in formals and len(starts) == 1 else name] = value
    free = [formal for formal in leading if formal not in bound]
    for at, value in enumerate(value for name, value in code.arguments if not name):
        if value is not None:
            bound[free[at] if at < len(free) else str(at - len(free))] = value
    return bound


def _default(
    name: str, formals: dict[str, Expression | None], given: Arguments
) -> Expression | None:
    match default := formals.get(name):
        case Call("c", ((_, Constant(str()) as first), *_)):
            return first
        case Symbol(other):
            return given.get(other)
        case Constant(None):
            return None
    return default
