import numpy as np
import pandas as pd

from pyport import RRandom

names = {
    "Sepal.Length": "sepal",
    "Petal.Length": "petal",
    "Petal.Width": "width",
    "Species": "species",
}
flowers = pd.read_csv("flowers.csv").rename(columns=names)[list(names.values())]
flowers.loc[[2, 59, 139], "width"] = np.nan
flowers = flowers.assign(
    ratio=flowers.petal / flowers.width, long=flowers.sepal > flowers.sepal.median()
)

overview = flowers.groupby("species").agg(
    n=("petal", "size"),
    mean_petal=("petal", "mean"),
    sd_width=("width", "std"),
    share_long=("long", "mean"),
)

deviation = flowers.petal - flowers.groupby("species").petal.transform("mean")
centred = pd.DataFrame({"species": flowers.species, "deviation": deviation})

prices = pd.DataFrame({"species": ["setosa", "virginica"], "price": [1.5, 4.25]})
priced = overview.reset_index().merge(prices, how="left")[["species", "n", "price"]]

widest = flowers[flowers.width > 2.3].sort_values(
    ["width", "sepal", "petal"], ascending=[False, True, True]
)

tally = flowers.groupby(["species", "long"]).size().reset_index(name="n")
slope = np.polyfit(flowers.sepal, flowers.petal, 1)[0]

two = flowers[flowers.species != "setosa"]


def gap(labels):
    return two.sepal[labels == "virginica"].mean() - two.sepal[labels != "virginica"].mean()


observed = gap(two.species)
rng = RRandom(11)
shuffled = np.array([gap(rng.sample(two.species.to_numpy())) for _ in range(300)])
p_value = (1 + np.sum(np.abs(shuffled) >= abs(observed))) / 301
