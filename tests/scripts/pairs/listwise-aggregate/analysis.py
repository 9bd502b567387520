import pandas as pd
d = pd.DataFrame({"site": list("nnnsss"),
                  "u": [1.5, None, 3.1, 4.2, 5.9, 6.3], "v": [2.2, 8.4, 1.7, None, 3.3, 4.9]})
by_site = d.groupby("site")[["u", "v"]].mean()
