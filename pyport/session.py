"""`R`, the one object that users hold."""

import numbers
import os
import threading
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

from pyport.errors import ConfigError, ConversionError, PyportError, RError, RWarning
from pyport.files import read_text
from pyport.recording.player import Player
from pyport.recording.recorder import Recorder
from pyport.runtime.interpreter import Interpreter
from pyport.runtime.needs import Needs
from pyport.runtime.process import Launch
from pyport.settings import DEFAULT_TIMEOUT, load_settings
from pyport.values.containers import Handle
from pyport.values.from_r import Owner, from_r
from pyport.values.to_r import to_r
from pyport.values.tree import Node, record, text


class Backend(Protocol):
    """What answers a session: a live R, or a recording of one."""

    provenance: dict[str, str]

    def ask(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]: ...

    def close(self) -> None: ...


class R:
    """An R session in a worker process. Threads may share it: their calls take turns.

    `packages` are those that the code needs, as "name" or "name==version"; they decide which R is
    used or installed, and are not attached. `timeout` is seconds for one call, or None. `r` is
    "auto", "system", a version such as "4.4" or an R home. `collation` is "C" or a locale such as
    "en_US".
    """

    def __init__(
        self,
        *,
        packages: Sequence[str] = (),
        timeout: float | None = DEFAULT_TIMEOUT,
        r: str | os.PathLike[str] | None = None,
        collation: str = "C",
    ) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise ConfigError(f"timeout must be a positive number or None, not {timeout!r}.")
        settings = load_settings(Path.cwd())
        choice, needs = r or settings.r, Needs(packages, repository=settings.repository)
        self._attach(Interpreter(choice, needs, collation, Launch(Path.cwd())), timeout)

    def _attach(
        self, backend: Backend, timeout: float | None, folders: Sequence[Path] = ()
    ) -> None:
        self.timeout = timeout
        self.output = ""
        self._backend = backend
        self._folders = folders
        self._lock = threading.RLock()
        self._closed = False
        self._void_handles()

    @property
    def version(self) -> str:
        """R's version, such as "4.5.3"."""
        return self._backend.provenance.get("R", "unknown")

    def source(self, path: str | os.PathLike[str]) -> None:
        """Run a file of R code in the global environment."""
        candidates = [folder / path for folder in (*self._folders, Path.cwd())]
        file = next(filter(Path.exists, candidates), candidates[0])
        self._ask("source", {"code": read_text(file), "file": str(file)})

    def call(self, function: str | Handle, /, *args: Any, **kwargs: Any) -> Any:
        """Call an R function by name, such as "sd" or "Hmisc::wtd.var", or by handle."""
        if not (function and isinstance(function, str)) and not isinstance(function, Handle):
            raise ConfigError(f"call() needs the name of an R function, not {function!r}.")
        names = [""] * len(args) + list(kwargs) if kwargs else None
        return self._ask("call", {"callee": function}, [*args, *kwargs.values()], names)

    def eval(self, code: str, /, **variables: Any) -> Any:
        """The value of R code. Keyword arguments become global variables first."""
        if not isinstance(code, str):
            raise ConfigError(f"eval() needs R code as text, not {type(code).__name__}.")
        fields = {"code": code.replace("\r\n", "\n")}
        return self._ask("eval", fields, list(variables.values()), list(variables))

    def set_seed(self, seed: int) -> None:
        if not isinstance(seed, numbers.Integral) or abs(int(seed)) >= 2**31:
            raise ConfigError(f"seed must be a whole number below 2**31 in size, not {seed!r}.")
        self.call("base::set.seed", int(seed))

    def close(self) -> None:
        self._closed = True
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _ask(
        self,
        op: str,
        fields: dict[str, Any],
        values: Sequence[Any] = (),
        names: Sequence[str] | None = None,
    ) -> Any:
        with self._lock:
            if self._closed:
                raise PyportError("This R session is closed. Open another with R().")
            request = {"op": text([op])}
            for key, value in fields.items():
                request[key] = (
                    text([value]) if type(value) is str else to_r(value, self._session_id)
                )
            if values:
                nodes = [to_r(value, self._session_id) for value in values]
                request["values"] = Node("list", nodes, {"names": text(names)} if names else {})
            released = [self._released.popleft() for _ in range(len(self._released))]
            try:
                answer, self.output = self._backend.ask(record(request), released, self.timeout)
            except BaseException as failure:
                if not isinstance(failure, ConversionError):
                    self._void_handles()
                raise
            return from_r(self._value_of(answer.fields()), Owner(self._session_id, self._adopt))

    @property
    def _is_recorded(self) -> bool:
        return self._recording is not None

    @property
    def _recording(self) -> Recorder | Player | None:
        recording = getattr(self._backend, "recording", self._backend)
        return recording if isinstance(recording, Recorder | Player) else None

    def _note(self, about: str, make: Callable[[], list[str]]) -> list[str]:
        """Text that a recording keeps in place of the calls that went into making it."""
        request = record({"op": text(["note"]), "code": text([about])})
        return self._recording.note(request, make) if self._recording else make()

    def _value_of(self, reply: dict[str, Node]) -> Node:
        if "warnings" in reply:
            for message in reply["warnings"].data:
                warnings.warn(message, RWarning, stacklevel=4)
        if "refusal" in reply:
            raise ConversionError(reply["refusal"].data[0])
        if "error" in reply:
            error = reply["error"].plain()
            (file,), (line,) = error.get("file", [None]), error.get("line", [None])
            raise RError(error["message"][0], error["stack"], file, line, self.output)
        return reply["value"]

    def _void_handles(self) -> None:
        """Handles from before now are void: R has lost the objects that they stood for."""
        self._session_id = object()
        self._released: deque[int] = deque()

    def _adopt(self, key: int, r_class: list[str], fields: Any) -> Handle:
        handle = Handle(key, r_class, fields, self.call, self._session_id)
        weakref.finalize(handle, self._released.append, key)
        return handle


class PooledR(R):
    """A session for one test, case or script, on a backend that others use after it.

    Relative paths to source are looked for in `folders` first.
    """

    def __init__(self, backend: Backend, timeout: float | None, folders: Sequence[Path]) -> None:
        self._attach(backend, timeout, folders)

    def close(self) -> None:
        self._closed = True

    def run_script(self, request: Node) -> tuple[Node, Owner]:
        """Its trace, from runtime/r/script.R."""
        answer, self.output = self._backend.ask(request, (), self.timeout)
        return self._value_of(answer.fields()), Owner(self._session_id, self._adopt)
