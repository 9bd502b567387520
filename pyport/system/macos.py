"""macOS, where it departs from POSIX."""

from pyport.system.posix import Posix


class MacOS(Posix):
    own_folders = (
        *Posix.own_folders,
        *("/System", "/Library", "/private/etc", "/private/var/db"),
        *("~/Library/Caches", "~/Library/Fonts", "~/.matplotlib"),
    )
    utf8_locale = "en_US.UTF-8"
    r_cache_folder = "~/Library/Caches/org.R-project.R"
