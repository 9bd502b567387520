"""An R package, installed or in a folder, and the code that comes with it."""

import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pyport.errors import ConfigError, SetupError, output_tail
from pyport.files import read_text
from pyport.runtime.installation import Installation
from pyport.runtime.needs import BASE_PACKAGES, Needs
from pyport.settings import Settings
from pyport.sources.lock import PACKAGE_NAME
from pyport.sources.r import code_in
from pyport.system.child import Child
from pyport.system.host import host

_INSTALL_SECONDS = 1800
# A port may share its folder with the package, and these are no part of the package.
_FOREIGN = shutil.ignore_patterns(".git", ".venv", "venv", "renv", "__pycache__", "*.o", "*.so")
_TESTS = ("tests", "tinytest", "inst/tinytest", "inst/tests", "unitTests", "inst/unitTests")
_DOCUMENTS = (".r", ".rmd", ".qmd", ".rnw")


@dataclass(frozen=True)
class Piece:
    """One example, file of tests or vignette. `helpers` is code that runs before it."""

    name: str
    kind: str
    code: str
    folder: Path
    helpers: str = ""


@dataclass(frozen=True)
class Source:
    name: str
    needs: Needs
    folder: Path | None = None  # unless it is installed


def source_of(given: str, settings: Settings) -> Source:
    folder = Path(given)
    if not (folder / "DESCRIPTION").is_file():
        if not re.fullmatch(PACKAGE_NAME, given):
            raise ConfigError(
                f"{given} is neither the name of an R package nor a folder with a DESCRIPTION."
            )
        return Source(given, Needs((*settings.packages, given), repository=settings.repository))
    description = read_text(folder / "DESCRIPTION", "replace")
    fields = dict(re.findall(r"(?m)^([\w@]+):(.*(?:\n[ \t].*)*)", description))
    if not re.fullmatch(PACKAGE_NAME, name := fields.get("Package", "").strip()):
        raise ConfigError(f"{folder / 'DESCRIPTION'} names no package. Give it a Package: line.")
    listed = ",".join(fields.get(field, "") for field in ("Depends", "Imports", "LinkingTo"))
    names = {*re.findall(PACKAGE_NAME, re.sub(r"\([^)]*\)", "", listed))} - {"R", *BASE_PACKAGES}
    needs = Needs((*settings.packages, *sorted(names)), repository=settings.repository)
    return Source(name, needs, folder)


def install(source: Source, installation: Installation, scratch: Path) -> Path:
    """Install a copy of the package into a library of its own, and return that library."""
    assert source.folder
    copy, library = scratch / "source", scratch / "library"
    shutil.copytree(source.folder, copy, ignore=_FOREIGN, ignore_dangling_symlinks=True)
    library.mkdir()
    options = ["--no-byte-compile", "--no-test-load", "--no-staged-install"]
    variables = installation.environment() | dict.fromkeys(("LC_ALL", "LANG"), host.utf8_locale)
    child = Child()
    try:
        command = [installation.program, "CMD", "INSTALL", *options, "-l", library, copy]
        child.start([*map(str, command)], variables, cwd=scratch)
        if child.wait(_INSTALL_SECONDS):
            said = output_tail(child.take_output().replace(str(copy), str(source.folder)))
            raise SetupError(f"{source.folder} cannot be installed. Fix what R says.{said}")
    finally:
        child.stop()
    return library


def unbuilt_pages(folder: Path) -> dict[str, str]:
    """The examples in roxygen's comments as help pages, if the package has no `man` pages."""
    pages = {}
    for file in () if any(folder.glob("man/*.Rd")) else sorted(folder.glob("R/*.[Rr]")):
        code = read_text(file, "replace")
        for found in re.finditer(r"(?m)^#' *@examples\b(.*\n(?:#'(?! *@).*\n)*)", code):
            example = re.sub(r"(?m)^#' ?", "", found[1]).replace("%", "\\%")
            line = code.count("\n", 0, found.start()) + 1
            pages[f"{file.name}:{line}"] = f"\\name{{x}}\\title{{x}}\\examples{{\n{example}}}\n"
    return pages


def pieces_of(home: Path, examples: Mapping[str, str], scratch: Path) -> list[Piece]:
    """The examples, test files and vignettes under `home`. Each runs in a copy of its folder."""
    work = scratch / "work"
    work.mkdir()
    pieces = [
        Piece(f"?{page.removesuffix('.Rd')}", "example", code, work)
        for page, code in sorted(examples.items())
    ]
    for part in (*_TESTS, "vignettes", "doc"):
        if (home / part).is_dir():
            copy = shutil.copytree(home / part, scratch / "files" / part, ignore=_FOREIGN)
            pieces += _tests(copy, part) if part in _TESTS else _vignettes(copy, part)
    return pieces


def _tests(folder: Path, part: str) -> Iterator[Piece]:
    files = sorted(folder.rglob("*.[Rr]"))
    helpers = [file for file in files if file.name.startswith(("helper", "setup"))]
    for file in files:
        code = read_text(file, "replace")
        # The files that such a one would run are pieces themselves.
        is_runner = re.search(r"\b(test_check|test_package|test_dir|run_test_dir)\(", code)
        is_test = file.parent == folder or file.name.lower().startswith(("test", "runit"))
        if is_test and file not in helpers and not is_runner:
            own = (read_text(h, "replace") for h in helpers if h.parent == file.parent)
            name = f"{part}/{file.relative_to(folder).as_posix()}"
            yield Piece(name, "test file", code, file.parent, "\n".join(own))


def _vignettes(folder: Path, part: str) -> Iterator[Piece]:
    """Yield one piece for each vignette, though an installed one also has an .R file."""
    files = [file for file in folder.iterdir() if file.suffix.lower() in _DOCUMENTS]
    files.sort(key=lambda file: -_DOCUMENTS.index(file.suffix.lower()))
    for _, file in sorted({file.stem: file for file in files}.items()):
        if file.suffix.lower() == ".rnw":
            chunks = re.findall(r"(?ms)^<<([^\n]*)>>=[^\n]*\n(.*?)^@", read_text(file, "replace"))
            code = "\n".join(own for how, own in chunks if not re.search(r"eval *= *F", how))
            code = re.sub(r"(?m)^<<.*>>\s*$", "", code)
        else:
            code = read_text(file, "replace") if file.suffix.lower() == ".r" else code_in(file)
        # With this, its author has switched every chunk off.
        if code.strip() and not re.search(r"opts_chunk\$set\([^)]*eval *= *F", code):
            yield Piece(f"{part}/{file.name}", "vignette", code, folder)
