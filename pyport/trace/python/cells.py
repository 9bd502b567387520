"""Run the cells of a notebook or a document, watched, in IPython's own shell."""

import ast
import asyncio
import inspect
import os
import sys
import types
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from pyport.sources.notebooks import Cell
from pyport.sources.python import read_python
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.trace.python.instrument import compile_tree
from pyport.trace.python.tracer import Tracer

# These run their code once, as it stands. It is taken out of them, so that it can be watched.
_WRAPPING_MAGICS = ("time", "capture", "prun")


class _Shell(InteractiveShell):
    """A shell that acts like a kernel's, but draws nothing and saves nothing."""

    def atexit_operations(self) -> None:
        """Do nothing. IPython would clear the variables here, before they have been read."""

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"


class Cells:
    def __init__(self, module: types.ModuleType, tracer: Tracer, home: str) -> None:
        self._module, self._tracer, self._home = module, tracer, home
        config, hook = Config(), sys.excepthook
        config.HistoryManager.enabled = False
        own = dict(vars(module))
        self._shell = _Shell.instance(
            config=config, user_module=module, ipython_dir=os.environ["TMPDIR"]
        )
        self.hidden = vars(module).keys() - own.keys()
        sys.excepthook = hook
        self._plain_run = self._shell.find_line_magic("run")
        self._shell.register_magic_function(self._run_magic, "line", "run")

    def run(self, path: Path) -> None:
        cells = read_python(path, Path(self._home))
        for shows in {cell.shows for cell in cells if cell.shows}:
            self._shell.ast_node_interactivity = shows
        has_failed = False
        for cell in cells:
            try:
                if not has_failed:
                    self._run_cell(cell)
            except Exception as error:
                if not cell.may_fail:
                    raise
                print(f"{type(error).__name__}: {error}")
                has_failed = True
            has_failed = has_failed and cell.goes_on
            if not cell.goes_on and (cell.shows or cell.path.suffix != ".py"):
                self._tracer.guarded(self._tracer.on_cell_end)

    def _run_magic(self, line: str) -> None:
        words = [word for word in host.split_words(line) if word != "-i"]
        files = [Path(word + ending) for word in words[:1] for ending in ("", ".py")]
        if len(words) == 1 and not words[0].startswith("-"):
            self.run(next(filter(Path.is_file, files), files[0]).absolute())
        else:
            self._plain_run(line)

    def _run_cell(self, cell: Cell) -> None:
        name = relative(cell.path, self._home)
        edited, offset = self._tracer.edited(cell.code, name, cell.number, cell.offset)
        cell = replace(cell, code=edited, offset=offset)
        path = f"{cell.path}[{cell.number}]" if cell.number else str(cell.path)
        tree = self._parse(cell.code, cell.offset, path)
        is_script = cell.path.suffix == ".py" and not cell.shows
        mode = "none" if is_script else self._shell.ast_node_interactivity
        ends_quietly = DisplayHook.semicolon_at_end_of_expression(
            self._shell.transform_cell(cell.code)
        )
        for statement in tree.body:
            is_last = statement is tree.body[-1] and not cell.goes_on
            is_shown = (
                (is_last or mode == "all") and mode != "none" and not (is_last and ends_quietly)
            )
            if is_shown and isinstance(statement, ast.Expr) and not _is_shell_call(statement.value):
                statement.value = _shown(statement.value)
        lines = "\n" * cell.offset + cell.code
        code = compile_tree(tree, lines, path, name, self._tracer, cell.number)
        self._shell.execution_count += 1
        with self._shell.builtin_trap, self._shell.display_trap:
            outcome = eval(code, vars(self._module))
            if inspect.iscoroutine(outcome):
                asyncio.run(outcome)

    def _parse(self, code: str, offset: int, path: str) -> ast.Module:
        # IPython drops the blank lines at the start.
        offset += code[: len(code) - len(code.lstrip())].count("\n")
        tree = ast.parse("\n" * offset + self._shell.transform_cell(code), path)
        for node in [*ast.walk(tree)]:
            for part in ("body", "orelse"):
                if isinstance(body := getattr(node, part, None), list):
                    setattr(node, part, [s for old in body for s in self._unwrapped(old, path)])
        return tree

    def _unwrapped(self, statement: ast.stmt, path: str) -> list[ast.stmt]:
        match getattr(statement, "value", None):
            case ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(magic), ast.Constant(options), ast.Constant(str(body))],
            ) if magic in _WRAPPING_MAGICS and not (magic == "capture" and options):
                return self._parse(body, statement.lineno, path).body
            case ast.Call(
                ast.Attribute(attr="run_line_magic"),
                [ast.Constant("time"), ast.Constant(str(line))],
            ) if line.strip():
                inner = self._parse(line, statement.lineno - 1, path).body
                if isinstance(statement, ast.Assign) and isinstance(inner[-1], ast.Expr):
                    statement.value = inner[-1].value
                    return [*inner[:-1], statement]
                return inner
        return [statement]


def _is_shell_call(node: ast.expr) -> bool:
    return ast.unparse(node).startswith("get_ipython().")


def _shown(node: ast.expr) -> ast.expr:
    """Wrap a node in `sys.displayhook()`, which the tracer knows to show any value but None."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("print", "display"):
        return node
    vars(node)["echoed"] = True
    module = ast.Call(ast.Name("__import__", ast.Load()), [ast.Constant("sys")], [])
    vars(module)["tapped"] = True
    hook = ast.copy_location(ast.Attribute(module, "displayhook", ast.Load()), node)
    return ast.copy_location(ast.Call(hook, [node], []), node)
