import pandas as pd
d = pd.DataFrame({"id": [1e13 + k for k in (1, 2, 3, 4)], "a": [1, 2, 3, 5], "b": [2, 1, 7, 4]})
r = d.a.corr(d.b, method="spearman") / 1e4
