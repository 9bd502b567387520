import pandas as pd
d = pd.DataFrame({"g": list("aaabbbb"), "y": [1.1, 2.7, 4.2, 3.3, 9.1, 4.8, 6.5]})
s = d.groupby("g").y.std(ddof=0)
