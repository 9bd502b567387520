"""What a run did with files."""

import os
from dataclasses import dataclass, field

from pyport.system.layers import with_logs


@dataclass
class Usage:
    """A file is `read` only if that was before the run had written it."""

    read: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    sought: set[str] = field(default_factory=set)  # all that it named, whether it was there or not
    missed: set[str] = field(default_factory=set)  # those that it looked for in vain
    rewritten: set[str] = field(default_factory=set)  # made, emptied or replaced
    appended: dict[str, int] = field(default_factory=dict)  # with the size that each had
    updated: set[str] = field(
        default_factory=set
    )  # opened to be changed in place, as databases are
    reached: str | None = None  # the first thing that no copy can stand for

    def opened(self, path: str, located: str, flags: int) -> None:
        """`located` is where its content is."""
        if os.path.isdir(located):
            self.listed.add(path)
            return
        exists = os.path.exists(located)
        if path in self.rewritten or not (exists or flags & os.O_CREAT):
            return
        if exists and not flags & (os.O_WRONLY | os.O_TRUNC):
            self.read.add(path)
        if flags & os.O_APPEND and not flags & os.O_TRUNC:
            self.appended.setdefault(path, os.path.getsize(located) if exists else 0)
        elif flags & os.O_TRUNC or not exists:
            self.replaced(path)
        elif flags & (os.O_WRONLY | os.O_RDWR):
            self.updated.update(with_logs(path))

    def replaced(self, path: str) -> None:
        self.rewritten.add(path)
        self.appended.pop(path, None)
