from pathlib import Path

import pandas as pd

plots = pd.read_csv("../data/plots.csv")
spread = plots["yield"].to_numpy().std(ddof=1) / plots["yield"].mean()
centred = sum(plots["rain"] - plots["rain"].mean()) / len(plots)
print("Correlation:", plots["rain"].corr(plots["yield"]))
farms = plots.groupby("farm", as_index=False)["yield"].mean()
Path("out").mkdir(exist_ok=True)
farms.to_csv("out/farms.csv", index=False)
