import pandas as pd
from scipy import stats
d = pd.DataFrame({"g": list("ababa"), "h": list("xxyyy"), "v": [1.5, 2, 3.5, 4, 6]})
d["day"] = pd.Timestamp("2024-02-27") + pd.to_timedelta([0, 1, 2, 5, 9], unit="D")
cross = pd.crosstab(d.g, d.h)
cells = d.groupby(["g", "h"]).v.mean()
sums = d.groupby(["g", "h"]).v.sum()
quartiles = d.v.quantile([0.25, 0.75])
span = (d.day.max() - d.day.min()).days
big = d[d.v > 2]
band = pd.cut(d.v, [0, 2, 10])
settings = {"label": "run", "alpha": 0.05, "tails": 2}
test = stats.pearsonr(d.v, [0, 1, 2, 5, 9])
interval = stats.ttest_1samp(d.v, 0).confidence_interval()
