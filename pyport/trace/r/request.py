"""What R is asked to run."""

from pathlib import Path

from pyport.adapters.users import r_adapters
from pyport.runtime.script_interpreter import ScriptInterpreter
from pyport.settings import Script, Settings
from pyport.sources.r import r_text
from pyport.system.paths import relative
from pyport.trace.r.documents import document_context, document_request
from pyport.trace.r.setup import Setup
from pyport.values.tree import NULL, Node, record, text


def interpreter_for(script: Script, setup: Setup, settings: Settings) -> ScriptInterpreter:
    files = [*script.paths, *setup.files]
    return ScriptInterpreter(settings.r, setup.needs, settings.collation, setup.launch, files)


def script_request(script: Script, setup: Setup) -> Node:
    def near(path: Path) -> str:
        return relative(path, script.folder)

    code, paths = [r_text(file) for file in script.files], script.paths
    context = [f"as {near(paths[-1])}", *(f"after {near(path)}" for path in paths[:-1])]
    context += [f"with {near(file)}" for file in setup.files]
    context += [words for own in setup.documents for words in document_context(own)]
    adapters = {name: text([function]) for name, function in r_adapters().items()}
    documents = {own.path: document_request(own, script) for own in setup.documents}
    sources = {
        "file": text(map(str, paths)),
        "given": text(map(near, paths)),
        "code": text(code),
        "rendering": Node("list", [documents.get(path, NULL) for path in paths]),
    }
    return record(
        {
            "op": text(["script"]),
            "code": text(code[-1:]),
            "file": text([str(paths[-1])]),
            "setup": text(context),
            **({"adapters": record(adapters)} if adapters else {}),
            **({"arguments": text(script.args)} if script.args else {}),
            "sources": record(sources),
            "folder": text([str(script.folder)]),
        }
    )
