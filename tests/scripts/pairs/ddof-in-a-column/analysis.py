import pandas as pd
d = pd.DataFrame({"x": [2.1, 3.5, 4.4, 7.9, 6.2]})
d["z"] = (d.x - d.x.mean()) / d.x.std(ddof=0)
top = d.z.max()
d["share"] = d.z / top + 1
low = d.x.min()
