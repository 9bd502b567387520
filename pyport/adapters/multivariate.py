"""Principal components and clusters."""

from typing import Any

import numpy as np

from pyport.adapters.family import Family, Reading, Understood
from pyport.comparison.forms import CLUSTERING, COMPONENTS
from pyport.values import lazy_pandas as pd

# These functions and attributes give a partition as plain integers, whose numbering means nothing.
PARTITIONERS = frozenset(
    {"cutree", "fcluster", "cut_tree", "fit_predict", "labels_", "kmeans2", "vq"}
)


def _components(pca: Any) -> Reading | None:
    if not hasattr(pca, "components_"):
        return None
    loadings = pd.DataFrame(pca.components_.T, getattr(pca, "feature_names_in_", None))
    share = pca.explained_variance_ratio_
    return Reading(
        COMPONENTS,
        {"std_dev": np.sqrt(pca.explained_variance_), "loadings": loadings},
        lambda: {
            "variance": pca.explained_variance_,
            "proportion": share,
            "cumulative": np.cumsum(share),
        },
    )


def _kmeans(fit: Any) -> Reading | None:
    if not hasattr(fit, "labels_"):
        return None
    centers = pd.DataFrame(fit.cluster_centers_, columns=getattr(fit, "feature_names_in_", None))
    fields = {"clusters": fit.labels_ + 1, "centers": centers, "within_ss": fit.inertia_}
    return Reading(CLUSTERING, fields, lambda: {"sizes": np.bincount(fit.labels_)})


FAMILY = Family(
    "Components and clusters",
    (
        Understood("`prcomp`", "scikit-learn's `PCA`", "`std_dev`, and `loadings` up to sign"),
        Understood(
            "`kmeans`", "`KMeans`", "`clusters` and `centers` up to relabelling, `within_ss`"
        ),
        Understood("`cutree`", "`fcluster`, `cut_tree`", "The clusters, up to relabelling"),
    ),
    {"sklearn.PCA": _components, "sklearn.KMeans": _kmeans},
    "Between programs, loadings and scores are given the signs of R's fit, unless both programs "
    "choose theirs with `sign`, and the port's clusters are given R's numbers. What is computed "
    "from scores, such as a regression on them, keeps its sign. "
    "If the port keeps only the first components, those are compared.",
)
