"""The Python side's versions, for reports that are kept."""

import platform
from dataclasses import replace
from importlib import metadata

import numpy as np

from pyport.report.model import Report

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "statsmodels")


def with_python_provenance(report: Report) -> Report:
    blas = np.show_config(mode="dicts")["Build Dependencies"].get("blas", {})
    own = {
        "pyport": metadata.version("pyport-parity"),
        "Python": platform.python_version(),
        **{name: metadata.version(name) for name in _LIBRARIES},
        "numpy's BLAS": f"{blas.get('name')} {blas.get('version')}",
        "platform": f"{platform.system()} {platform.machine()}",
    }
    return replace(report, provenance={**report.provenance, **own})
