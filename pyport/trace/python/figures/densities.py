"""Remember scipy's kernel densities, so that a line of one is known for it. pandas draws these."""

import types

from pyport.trace.python.figures.gallery import Gallery


def watch(module: types.ModuleType, gallery: Gallery) -> None:
    for name in ("evaluate", "__call__"):
        gallery.around(
            module.gaussian_kde, name, lambda given, y: gallery.densities.append((given["self"], y))
        )
