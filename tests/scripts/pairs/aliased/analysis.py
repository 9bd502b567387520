import pandas as pd
import statsmodels.formula.api as smf
d = pd.DataFrame({"m": [1, 2, 3, 5, 8], "y": [2.1, 3.9, 6.3, 9.8, 16.4]})
d["cm"] = 100 * d["m"]
b = smf.ols("y ~ m + cm", d).fit().params
