"""What a call that changes files would touch, and whether Linux would refuse it."""

import errno
import os
from dataclasses import dataclass

from pyport.system.layers import View, is_folder, with_logs
from pyport.system.listener import Request
from pyport.system.seccomp import Action
from pyport.system.usage import Usage

# A database or a log may be opened for writing only to be read, so a larger one is never copied.
LARGEST_IN_PLACE = 1_000_000_000


@dataclass(frozen=True)
class Change:
    """Of its `paths`, the `users` lie outside the program's own temp folder."""

    request: Request
    paths: list[str]
    users: list[str]
    view: View

    @property
    def action(self) -> Action:
        return self.request.call.action

    def refusal(self) -> int:
        """The error that Linux would give, where a copy would hide it or be made in vain."""
        action, first, last = self.action, *map(self.view.locate, (self.paths[0], self.paths[-1]))
        folder = self.view.locate(os.path.dirname(self.paths[-1]))
        if not os.path.isdir(folder):
            return errno.ENOTDIR if os.path.exists(folder) else errno.ENOENT
        if action not in (Action.OPEN, Action.MAKE) and not os.path.lexists(first):
            return errno.ENOENT
        if action in (Action.MAKE, Action.LINK) and os.path.lexists(last):
            return errno.EEXIST
        if is_folder(last) and self._is_for_file():
            return errno.EISDIR
        is_cleared = action is Action.REMOVE or (action is Action.RENAME and first != last)
        if is_cleared and self.view.names(self.paths[-1]):
            return errno.ENOTEMPTY
        if action in (Action.CHANGE, Action.MARK):
            return 0
        is_within = action is Action.OPEN and os.path.exists(last)
        return 0 if os.access(last if is_within else folder, os.W_OK) else errno.EACCES

    def _is_for_file(self) -> bool:
        is_unlink = self.action is Action.REMOVE and not self.request.is_for_folder
        return is_unlink or self.action is Action.OPEN or self.request.call.name == "truncate"

    def note(self, usage: Usage) -> None:
        if self.action is Action.OPEN:
            usage.opened(self.paths[0], self.view.locate(self.paths[0]), self.request.flags)
        if self.action in (Action.RENAME, Action.LINK):
            usage.read.update({self.paths[0]} & {*self.users} - usage.rewritten)
        if self.action in (Action.RENAME, Action.LINK, Action.REMOVE, Action.MAKE):
            usage.replaced(self.paths[-1])

    def affected(self) -> list[str]:
        """A folder's mode and times are not kept, since that would take a copy of all in it."""
        if self.request.flags & os.O_RDWR and not self.request.flags & os.O_TRUNC:
            return with_logs(self.paths[0])
        moves_folders = self.action in (Action.REMOVE, Action.RENAME)
        return [p for p in self.users if moves_folders or not is_folder(self.view.locate(p))]

    def clears(self, path: str) -> bool:
        """Whether what the path holds is of no account once the call has succeeded."""
        is_replaced = self.action is Action.RENAME and path != self.paths[0]
        is_cleared = self.request.flags & os.O_TRUNC or self.action is Action.REMOVE or is_replaced
        return bool(is_cleared) and path == self.paths[-1]

    def is_too_large(self, path: str) -> bool:
        is_in_place = self.action is Action.OPEN and not self.clears(path)
        is_real = self.view.locate(path) == path and os.path.isfile(path)
        return is_in_place and is_real and os.path.getsize(path) > LARGEST_IN_PLACE
