"""Install a program from conda-forge: python install_conda.py FOLDER PACKAGE [PLATFORM]."""

import asyncio
import sys

import rattler


async def install(folder, package, platform=None):
    platform = rattler.Platform(platform) if platform else rattler.Platform.current()
    own = rattler.VirtualPackage.detect()
    records = await rattler.solve(
        ["conda-forge"], [package], platforms=[platform, "noarch"], virtual_packages=own
    )
    await rattler.install(records, folder, platform=platform, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
