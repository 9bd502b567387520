"""The operating system that this runs on."""

import os
import sys

from pyport.system.interface import System

# Set, it turns off all that only Linux has, so that tests there can show what other systems do.
PORTABLE_VARIABLE = "PYPORT_PORTABLE"

host: System
if sys.platform == "win32":
    from pyport.system.windows import Windows

    host = Windows()
elif sys.platform == "darwin":
    from pyport.system.macos import MacOS

    host = MacOS()
elif sys.platform == "linux" and not os.environ.get(PORTABLE_VARIABLE):
    from pyport.system.linux import Linux

    host = Linux()
else:
    from pyport.system.posix import Posix

    host = Posix()
