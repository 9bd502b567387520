import pandas as pd
from scipy import stats
d = pd.DataFrame({"arm": list("aaaabbbb"), "y": [1.2, 1.9, 1.4, 1.6, 3.8, 1.1, 5.2, 2.9]})
test = stats.ttest_ind(d.y[d.arm == "a"], d.y[d.arm == "b"])
