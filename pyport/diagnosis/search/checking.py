"""Check that the recipes in a variant are valid for the values that they get in its trial.

A variant has a second text, in which each use of a recipe is wrapped in a call that takes the
values of its holes. So they are seen where they exist, also inside a lambda or a comprehension.
"""

import ast
from collections.abc import Iterable, Mapping
from typing import Any

from pyport.diagnosis.recipes import Recipe, recipes

NAME = "__held__"


def wrapped(text: str, recipe: Recipe, holes: Mapping[str, str], is_whole: bool = True) -> str:
    """Wrap code in a check of its recipe. Without `is_whole`, the holes' kinds aren't checked."""
    values = "".join(f", {name}=({value})" for name, value in holes.items())
    return f"{NAME}({recipes().index(recipe)}, {is_whole}, ({text}){values})"


def conditions_of(used: Iterable[Recipe]) -> str:
    """Sentences on the recipes' conditions, for an edit's explanation: other data may fail them."""
    stated = (recipe for recipe in dict.fromkeys(used) if recipe.clauses)
    return "".join(f" The recipe for {own.r} holds only with {own.conditions}." for own in stated)


class Check:
    """The function bound to `NAME` in one run of a variant's checked text."""

    def __init__(self, text: str) -> None:
        calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
        own = (call for call in calls if getattr(call.func, "id", "") == NAME)
        self._unmet = {ast.literal_eval(call.args[0]) for call in own}
        self._has_failed = False

    def __call__(self, number: int, is_whole: bool, value: Any, /, **holes: Any) -> Any:
        recipe = recipes()[number]
        self._unmet.discard(number)
        holds = recipe.admits if is_whole else recipe.conditions_hold
        self._has_failed = self._has_failed or not holds(holes)
        return value

    @property
    def has_passed(self) -> bool:
        """Whether the run reached every recipe, and each held."""
        return not self._has_failed and not self._unmet
