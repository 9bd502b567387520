"""How `quarto render` or `rmarkdown::render` would run a document, and where that is in doubt."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyport.errors import ConfigError
from pyport.files import read_text
from pyport.settings import Script
from pyport.sources.documents import formats
from pyport.sources.documents.inspection import inspected
from pyport.sources.documents.metadata import Metadata, Reader, mapping, merged, parsed, strings_in
from pyport.sources.documents.quarto_project import project_above, settings_from_extensions
from pyport.sources.documents.text import Line, expanded, header_of, joined, lines_of
from pyport.sources.notebooks import DOCUMENTS
from pyport.sources.r import code_reached
from pyport.system.paths import relative

PRE_RENDERED = "--pre-rendered"
# In a doubt, it stands for the side's own `--r-args` or `--python-args`.
_ARGS = "\0"
_ASKS_FOR_FORMAT = re.compile(r"is_(latex|html)_output|pandoc[._]to\b")
_ASKS_QUARTO = re.compile(r"QUARTO_(EXECUTE_INFO|FIG_\w+)")
_NOT_TAKEN = re.compile(r"(-P|-M|--profile|--metadata(-file)?|--execute-(params?|dir))(=|$)")
_LOOKS = re.compile(r"(fig|out|dev|dpi|echo|comment|collapse|message|warning|tidy|cache|size)")


@dataclass(frozen=True)
class Rendering:
    path: Path
    lines: tuple[Line, ...]
    engine: str
    folder: Path  # in which its code runs
    is_placed: bool  # by a setting or a project, and not only for lack of one
    options: Metadata
    project: Path | None = None
    variables: dict[str, str] = field(default_factory=dict)
    files: tuple[Path, ...] = ()  # that hold its settings
    doubts: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return joined(self.lines)

    def check(self, language: str) -> None:
        """Raises unless it is certain what the tool would run of the code in this language."""
        doubts = [*self.doubts]
        if self.engine != "knitr" and (language, self.engine) != ("python", "jupyter"):
            engine = "knitr" if language == "r" else "jupyter"
            doubts.append(
                f"Quarto gives it to the {self.engine} engine. Put `engine: {engine}` in its "
                "header, in place of any other engine or kernel."
            )
        for doubt in doubts:
            raise in_doubt(self.path, doubt.replace(_ARGS, f"--{language}-args"))


def in_doubt(document: Path, why: str) -> ConfigError:
    return ConfigError(f"Cannot tell what would run of {relative(document)}: {why}")


def renderings(script: Script) -> list[Rendering]:
    """Of each document on one side."""
    documents = (path for path in script.paths if path.suffix.lower() in DOCUMENTS)
    return [rendering_of(path, script.args) for path in documents]


def variables_of(found: Sequence[Rendering]) -> dict[str, str]:
    """The documents of one side run in one process."""
    own = [{k: v for k, v in r.variables.items() if not k.startswith("QUARTO_")} for r in found]
    for rendering, variables in zip(found, own, strict=True):
        if variables != own[0]:
            why = f"its `_environment` is not that of {found[0].path.name}. Compare them apart."
            raise in_doubt(rendering.path, why)
    return {name: value for rendering in found for name, value in rendering.variables.items()}


def rendering_of(path: Path, args: Sequence[str] = (), ask_quarto: bool = True) -> Rendering:
    path = path.absolute().parent.resolve() / path.name
    if path.suffix.lower() == ".rmd":
        return _by_rmarkdown(path, args)
    return _by_quarto(path, args, ask_quarto)


def _chosen_format(args: Sequence[str]) -> str | None:
    found = re.search(r"(?m)^--to[=\n](.+)", "\n".join(args))
    return found[1] if found else None


def _by_rmarkdown(path: Path, args: Sequence[str]) -> Rendering:
    """R reads its format and its parameters."""
    lines, header, doubts = lines_of(path), {}, []
    with contextlib.suppress(ConfigError):  # R will say what is wrong with it
        header = parsed(header_of(joined(lines)), path)
    chosen = _chosen_format(args)
    if found := re.search(r"\b(knit_root_dir|params|output_format)\s*=", str(header.get("knit"))):
        doubts.append(
            f"the function under `knit:` sets {found[1]}, which the Knit button follows and "
            "rmarkdown::render() doesn't. Set it in the header itself, as `knit_root_dir:`, "
            "`params:` or `output:`."
        )
    if header.get("runtime") in ("shiny_prerendered", "shinyrmd") or header.get("server"):
        doubts.append(
            "Shiny's server runs some of its chunks. Put the analysis in a plain document."
        )
    if "output" not in header and not chosen and _quarto_would_differ(path, header):
        doubts.append(
            "Quarto has settings for it, and rmarkdown would ignore them. For Quarto, rename it "
            "to .qmd. For rmarkdown, put `output:` in its header."
        )
    root = header.get("knit_root_dir")
    folder = _folder_named(path, "knit_root_dir", root) if isinstance(root, str) else path.parent
    output = header.get("output")
    first = chosen or next(iter(output) if isinstance(output, dict) else strings_in(output), None)
    options = {"output": first, "chosen": chosen, "computes_folder": isinstance(root, dict)}
    return Rendering(path, (*lines,), "knitr", folder, root is not None, options, doubts=(*doubts,))


def _folder_named(document: Path, option: str, value: object) -> Path:
    folder = document.parent / os.path.expanduser(str(value))
    if not os.path.isdir(folder):
        raise ConfigError(f"{document}: {option}, {value}, is no folder. Give one that exists.")
    return folder.resolve()


def _quarto_would_differ(path: Path, header: Metadata) -> bool:
    """Quarto renders R Markdown too. It is taken for a candidate only if there is a sign of it."""
    if not (header.keys() & {"format", "execute"} or project_above(path, Reader())):
        return False
    quarto = _by_quarto(path, (), ask_quarto=False)
    options = _compared(quarto.options, _ASKS_FOR_FORMAT.search(_code_of(path, quarto.lines)))
    return bool(
        quarto.doubts
        or quarto.folder != path.parent
        or quarto.lines != (*lines_of(path),)
        or any(not name.startswith("QUARTO_") for name in quarto.variables)
        or {"to": "html", **options} != {**formats.DEFAULTS, "to": "html"}
    )


def _by_quarto(path: Path, args: Sequence[str], ask_quarto: bool) -> Rendering:
    reader, chosen = Reader(), _chosen_format(args)
    around = project_above(path, reader)
    project = around if around and around.has(path) else None
    lines = [*expanded(path, project.root if project else path.parent)]
    resolved = formats.resolve(path, joined(lines), project, chosen, reader)
    unknown = (*resolved.unknown, *(around.unknown if around else ()))
    overruled = settings_from_extensions(around.root, reader) if around else {}
    read = {**reader.files, path: parsed(header_of(joined(lines)), path)}
    answer = inspected(path, joined(lines) + "\n", read) if ask_quarto else None
    if answer and (not chosen or chosen in answer.formats):
        own = {chosen: answer.formats[chosen]} if chosen else answer.formats
        resolved, unknown = replace(answer, formats=own or resolved.formats), ()
    root = around.root if around and resolved.settings is not None else None
    settings = merged(resolved.settings or {}, overruled) if root else {}
    if bool(root) != bool(project):
        lines = [*expanded(path, root or path.parent)]
    doubts = [
        *(f"only Quarto knows {what}. Put a `quarto` that works on PATH." for what in unknown),
        *_doubts(resolved.formats, settings, _code_of(path, lines), args),
    ]
    variables = {
        **(around.variables if around else {}),
        **dict.fromkeys(("QUARTO_PROJECT_ROOT", "QUARTO_PROJECT_DIR"), str(root or path.parent)),
        "QUARTO_DOCUMENT_PATH": str(path.parent),
        "QUARTO_DOCUMENT_FILE": path.name,
    }
    options = next(iter(resolved.formats.values()))
    folder = root if root and settings.get("execute-dir") == "project" else path.parent
    given = mapping(mapping(options.get("knitr")).get("opts_knit")).get("root.dir")
    if given and resolved.engine == "knitr":
        folder = _folder_named(path, "root.dir", given)
    return Rendering(
        path=path,
        lines=(*lines,),
        engine=resolved.engine,
        folder=folder,
        is_placed=bool(root or given),
        options=options,
        project=root,
        variables=variables,
        files=(*reader.files,),
        doubts=(*doubts,),
    )


def _code_of(path: Path, lines: Sequence[Line]) -> str:
    """With the R files and child documents that it names."""
    named = code_reached([*dict.fromkeys(line.path for line in lines)], [*path.parents])
    return "\n".join([joined(lines), *(read_text(file, "replace") for file in named)])


def _compared(options: Metadata, with_writer: object) -> Metadata:
    """Less what changes only how the output looks."""
    knitr = mapping(options.get("knitr"))
    chunks = {k: v for k, v in mapping(knitr.get("opts_chunk")).items() if not _LOOKS.match(str(k))}
    kept = {**options, "knitr": chunks or None, "opts_knit": knitr.get("opts_knit")}
    kept["to"] = options.get("to") if with_writer else None
    return {key: value for key, value in kept.items() if value is not None}


def _doubts(
    by_format: dict[str, Metadata], settings: Metadata, code: str, args: Sequence[str]
) -> Iterator[str]:
    first, *others = (_compared(own, _ASKS_FOR_FORMAT.search(code)) for own in by_format.values())
    if any(other != first for other in others):
        yield (
            f"Quarto runs it once for each of {', '.join(by_format)}, and not alike. "
            f"Choose one: {_ARGS}=--to={next(iter(by_format))}"
        )
    for name in ("eval", "error", "enabled"):
        if not isinstance(first.get(name, True), bool):
            yield f"its option `{name}` is {first[name]!r}. Write true or false."
    if (scripts := [*strings_in(settings.get("pre-render"))]) and PRE_RENDERED not in args:
        yield (
            f"Quarto would first run {', '.join(scripts)}, which may change what it reads. "
            f"Run that yourself, and say so: {_ARGS}={PRE_RENDERED}"
        )
    for word in filter(_NOT_TAKEN.match, args):
        yield (
            f"Quarto's option {word} is not followed. Set that in the header, or for a profile in "
            "QUARTO_PROFILE."
        )
    if first.get("server"):
        yield "Shiny's server runs some of its chunks. Put the analysis in a plain document."
    if found := _ASKS_QUARTO.search(code):
        yield f"it reads {found[0]}, which only a real render sets. Write the value in its code."
