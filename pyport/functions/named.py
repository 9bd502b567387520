"""Load the two functions named on a command line, and collect the real calls of R's."""

import importlib
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from pyport.errors import ConfigError, ConversionError, PyportError
from pyport.files import read_text
from pyport.functions.observed import plain
from pyport.functions.spelling import python_code
from pyport.functions.strategies import Input
from pyport.runtime.interpreter import Interpreter
from pyport.runtime.process import Launch
from pyport.session import PooledR
from pyport.settings import Script, Settings
from pyport.sources.python import read_python
from pyport.trace.r.setup import setup_of

_MOST_CALLS = 100


@dataclass(frozen=True)
class Named:
    """A function in a file, or else in a package or a module."""

    name: str
    file: Path | None = None
    module: str = ""


def r_named(written: str) -> Named:
    if re.fullmatch(r"[A-Za-z][\w.]*:::?[^:]+", written):
        return Named(written, module=written.partition(":")[0])
    file, _, name = written.rpartition(":")
    if not (file and name):
        raise ConfigError(f"{written!r} names no R function. Write file.R:name or package::name.")
    read_text(Path(file))
    return Named(name, Path(file))


def python_named(written: str) -> Named:
    home, _, name = written.rpartition(":")
    if not (home and all(map(str.isidentifier, name.split(".")))):
        raise ConfigError(
            f"{written!r} names no Python function. Write file.py:name or module:name."
        )
    return Named(name, Path(home)) if home.endswith(".py") else Named(name, module=home)


def load(named: Named, edit: Callable[[str], str] | None = None) -> Callable[..., Any]:
    """Import a named function. With `edit`, it comes from an edited copy of its file."""
    sys.path.append(os.getcwd())
    try:
        if named.file:
            code = read_python(named.file)[0].code
            sys.path.append(str(named.file.resolve().parent))
            found: Any = type(sys)(f"pyport_port_{named.file.stem}")
            found.__file__, sys.modules[found.__name__] = str(named.file.resolve()), found
            exec(compile(edit(code) if edit else code, found.__file__, "exec"), vars(found))
        else:
            found = importlib.import_module(named.module)
    except PyportError:
        raise
    except (Exception, SystemExit) as error:
        raise ConfigError(f"{named.file or named.module} cannot be imported: {error!r}") from None
    for part in named.name.split("."):
        if (found := getattr(found, part, None)) is None:
            raise ConfigError(
                f"{named.file or named.module} has no {named.name}. Check its spelling."
            )
    return found


def module_named(written: str) -> ModuleType:
    """Import a module by its name, or by the path of its file or folder."""
    path, name = Path(written), written
    if (path.suffix == ".py" and path.is_file()) or (len(path.parts) > 1 and path.is_dir()):
        folders, name = [path.resolve().parent], path.resolve().stem
    else:
        folders = [Path.cwd(), *filter(Path.is_dir, [Path.cwd() / "src"])]
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        raise ConfigError(
            f"{written} cannot be imported: {error!r}. Install it, or give the path of its file."
        ) from None


def start_r(named: Named, analysis: Path | None, settings: Settings) -> tuple[PooledR, Interpreter]:
    """Start R with the packages that the function's file and the analysis need."""
    files = tuple(filter(None, (named.file, analysis))) or (Path(os.devnull),)
    packages = (*settings.packages, *filter(None, [named.module]))
    needs = setup_of(Script(files, cwd=Path.cwd()), replace(settings, packages=packages)).needs
    interpreter = Interpreter(settings.r, needs, settings.collation, Launch(Path.cwd()))
    return PooledR(interpreter, settings.timeout, [Path.cwd()]), interpreter


def calls_in(analysis: Path, named: Named, r: PooledR) -> list[Input]:
    fields = {
        "callee": named.name,
        "code": read_text(analysis),
        "file": str(analysis),
        "most": _MOST_CALLS,
    }
    made = [
        {name: plain(v) for name, v in dict(call or {}).items()} for call in r._ask("calls", fields)
    ]
    if not made:
        raise ConfigError(f"{analysis} never calls {named.name}. Give --from a script that does.")
    try:
        return [*{python_code(call): call for call in made}.values()]
    except ConversionError as error:
        raise ConfigError(f"The calls in {analysis} cannot be used. {error}") from None
