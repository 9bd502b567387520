"""Import the libraries that a script opens with, which can be done while R is still running."""

import ast
import importlib.util
import os
import sys

from pyport.trace.python.watching import is_users

# Any other package might read, as it is imported, a file that the R script has yet to write.
_SELF_CONTAINED = sys.stdlib_module_names | {
    *("numpy", "pandas", "polars", "pyarrow", "scipy", "sklearn", "statsmodels"),
    *("lifelines", "linearmodels", "matplotlib", "patsy", "plotnine", "seaborn"),
}


def import_libraries(source: bytes, script: str) -> None:
    """Up to the first statement that does anything else, since that may configure the rest."""
    for statement in ast.parse(source, script).body:
        match statement:
            case ast.Expr(ast.Constant()):
                continue
            case ast.Import(names):
                modules = [alias.name for alias in names]
            case ast.ImportFrom(str(module), level=0):
                modules = [module]
            case _:
                return
        if not all(_is_self_contained(name.partition(".")[0]) for name in modules):
            return
        # Under the script's name, so that a failure is reported at its line.
        exec(compile(ast.Module([statement], []), script, "exec"), {"__name__": "__main__"})


def _is_self_contained(name: str) -> bool:
    if name not in _SELF_CONTAINED or not (spec := importlib.util.find_spec(name)):
        return False
    return not (spec.has_location and is_users(os.path.abspath(str(spec.origin))))
