"""Remember scipy's kernel densities, to recognise a line that pandas draws from one."""

import types

from pyport.trace.python.figures.gallery import Gallery


def watch(module: types.ModuleType, gallery: Gallery) -> None:
    for name in ("evaluate", "__call__"):
        gallery.around(
            module.gaussian_kde, name, lambda given, y: gallery.densities.append((given["self"], y))
        )
