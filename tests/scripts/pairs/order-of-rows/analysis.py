import pandas as pd
d = pd.DataFrame({"who": ["a", "b", "c"], "score": [2.5, 9.1, 4.4]})
ranked = d.sort_values("score")
