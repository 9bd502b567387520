"""A plain pytest file with the counterexamples, and a sample of the inputs that agree."""

from pathlib import Path

from pyport.comparison.tolerance import Tolerance
from pyport.errors import ConfigError
from pyport.functions.checking import Checked
from pyport.functions.spelling import python_code
from pyport.system.paths import relative

_HEADING = '"""Inputs found by `pyport fuzz`. Record them with `pytest --r-mode=record`."""\n'
_SAMPLE = 20
# Inputs of hundreds of rows would swamp the file.
_LONGEST = 1000
_TEMPLATE = """{heading}
{imports}
HERE = Path(__file__).parent
{loading}

INPUTS = {{
{inputs}}}


@pytest.mark.parametrize("name", INPUTS)
def test_{test}(r, name):
{sourcing}    assert_same_function(
        r, {r_name}, port, inputs=[INPUTS[name], INPUTS[{anchor}]], examples=0{options}
    )
"""


def check_destination(path: Path) -> None:
    if path.suffix != ".py":
        raise ConfigError(f"--save writes a pytest file, so {path} must end in .py.")
    if path.exists() and not (
        path.is_file() and path.read_bytes().startswith(_HEADING[:-1].encode())
    ):
        raise ConfigError(
            f"{path} exists, and `pyport fuzz` did not write it. Choose another name."
        )


def pytest_file(
    checked: Checked, path: Path, r_file: Path | None, python: tuple[Path | str, str]
) -> str:
    """The text of the pytest file. `python` is the port's file or module, and its name there."""

    def near(file: Path) -> str:
        return f"HERE / {python_code(relative(file, path.parent))}"

    agreeing = [t for t in checked.trials if not t.judged.failure and t.judged.gave_values]
    agreeing = [trial for trial in agreeing if len(trial.code) < _LONGEST] or agreeing
    sample = agreeing[:: max(1, len(agreeing) // _SAMPLE)][:_SAMPLE]
    inputs = {name: trial.code for name, trial in checked.smallest.items()}
    inputs |= {f"agreeing {at}": trial.code for at, trial in enumerate(sample, 1)}
    (home, name), rows = python, "".join(f"    {python_code(k)}: {v},\n" for k, v in inputs.items())
    first, dot, rest = name.partition(".")
    if isinstance(home, Path):
        loading = f"sys.path.append(str(({near(home)}).parent))\n"
        loading += f"port = runpy.run_path(str({near(home)}))[{python_code(first)}]{dot}{rest}"
    else:
        loading = f"port = importlib.import_module({python_code(home)}).{name}"
    plain = ["datetime"] * ("datetime." in rows) + (
        ["runpy", "sys"] if isinstance(home, Path) else ["importlib"]
    )
    others = [
        f"{library} as {short}"
        for library, short in (("numpy", "np"), ("pandas", "pd"))
        if f"{short}." in rows
    ]
    imports = "".join(f"import {module}\n" for module in plain) + "from pathlib import Path\n\n"
    imports += "".join(f"import {module}\n" for module in (*others, "pytest"))
    imports += f"\nfrom pyport import {'Formula, ' * ('Formula(' in rows)}assert_same_function\n"
    # With no inputs to generate, the kinds say only how the port takes a vector.
    special = (a for a in checked.arguments if a.container != "array")
    kinds = {a.r_name: f"vector(container={a.container!r})" for a in special}
    options = f", arguments={python_code(kinds)}" * bool(kinds)
    for bound in ("rtol", "atol"):
        if (value := getattr(checked.plan.standard.tolerance, bound)) != getattr(
            Tolerance(), bound
        ):
            options += f", {bound}={value!r}"
    return _TEMPLATE.format(
        heading=_HEADING,
        imports=imports,
        loading=loading,
        inputs=rows,
        test=name.replace(".", "_"),
        sourcing=f"    r.source({near(r_file)})\n" if r_file else "",
        r_name=python_code(checked.plan.r_name),
        # Both raising is agreement, and a test must compare something too.
        anchor=python_code("agreeing 1") if sample else "name",
        options=options,
    )
