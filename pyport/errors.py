"""Everything that the harness raises or warns with."""

from collections.abc import Sequence


class PyportError(Exception):
    """Base of the harness's errors. The message names the cause and, where known, the fix."""


class RError(PyportError):
    """R signalled an error. The session and its state live on."""

    def __init__(
        self,
        message: str,
        stack: Sequence[str] = (),
        file: str | None = None,
        line: int | None = None,
        output: str = "",
    ) -> None:
        super().__init__(message)
        self.message = message
        self.stack = tuple(stack)
        self.file = file
        self.line = line
        self.output = output

    def __str__(self) -> str:
        lines = [self.message]
        if self.file:
            lines.append(f"  at {self.file}:{self.line}")
        if self.stack:
            lines.append("R's call stack, innermost last:")
            lines.extend(f"  {call}" for call in self.stack)
        return "\n".join(lines) + output_tail(self.output)


class RTimeout(PyportError):
    """A call ran out of time. R was stopped, and the next call starts a new one."""


class RCrash(PyportError):
    """R quit or crashed during a call. The next call starts a new one."""


class RWarning(UserWarning):
    """A warning from R."""


class SetupError(PyportError):
    """No usable R could be found, installed or started."""


class ConfigError(PyportError, ValueError):
    """An option, a setting or an input file cannot be used as given."""


class ConversionError(PyportError, ValueError):
    """A value cannot cross between Python and R without loss, or is past a limit."""


class DamagedData(PyportError):
    """Encoded values are cut short, altered or malformed."""


class RecordingError(PyportError):
    """A recording is missing, stale, damaged or cannot be written."""


class NotRecorded(RecordingError):
    """A replay asks for an experiment that R did not make."""


class PortFailure(PyportError):
    """The Python program ended with an error."""


class NothingCompared(PyportError, AssertionError):
    """A comparison found no values, so it proves nothing."""


def output_tail(output: str, lines: int = 20) -> str:
    """The end of a program's output, as a block to append to an error message."""
    kept = output.rstrip().splitlines()[-lines:]
    return "".join(
        ["\nIts last output:", *(f"\n  | {line[:300]}" for line in kept)] if kept else []
    )
