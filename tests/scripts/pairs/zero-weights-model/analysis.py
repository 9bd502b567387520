import pandas as pd
import statsmodels.formula.api as smf
d = pd.DataFrame({"x": range(1, 9), "y": [1.2, 4.4, 6.1, 2.9, 3.3, 5.8, 6.6, 7.1], "w": [1, 0, 4, 0, 5, 2, 6, 4]})
fit = smf.wls("y ~ x", d, weights=d.w).fit()
