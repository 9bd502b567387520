import pandas as pd
d = pd.DataFrame({"a": [1, 2, None, 4, 5, 7], "b": [2, 1, 4, None, 9, 8], "c": [3, 6, 2, 8, 1, 5]})
r = d.corr()
