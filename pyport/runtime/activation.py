"""What `conda activate` would set. Without it sf, for one, cannot find PROJ's data."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from pyport.errors import SetupError, output_tail

# R's own script only looks for Java, which takes a second and rewrites R's files.
_SKIPPED = "activate-r-base.sh"
# Not `env -0`, which older releases of macOS lack.
_SCRIPT = r"""for script in "$@"; do . "$script" >&2; done
for name in $(compgen -e); do printf '%s=%s\0' "$name" "${!name}"; done"""
_SHELLS_OWN = ("_", "PWD", "OLDPWD", "SHLVL")


def activated(prefix: Path, variables: Mapping[str, str]) -> dict[str, str]:
    path = os.pathsep.join([str(prefix / "bin"), variables.get("PATH", os.defpath), os.defpath])
    found = {**variables, "CONDA_PREFIX": str(prefix), "PATH": path}
    for file in sorted(prefix.glob("etc/conda/env_vars.d/*.json")):
        found |= json.loads(file.read_bytes())
    scripts = [s for s in sorted(prefix.glob("etc/conda/activate.d/*.sh")) if s.name != _SKIPPED]
    command = ["/bin/bash", "-c", _SCRIPT, "bash", *map(str, scripts)]
    done = subprocess.run(command, env=found, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode or not done.stdout:
        raise SetupError(
            f"The environment {prefix} cannot be activated. If it is in pyport's cache, delete "
            f"it.{output_tail(done.stderr.decode(errors='replace'))}"
        )
    entries = (os.fsdecode(entry).partition("=") for entry in done.stdout.split(b"\0") if entry)
    unseen = {name: value for name, value in found.items() if not name.isidentifier()}  # by a shell
    return unseen | {name: value for name, _, value in entries if name not in _SHELLS_OWN}
