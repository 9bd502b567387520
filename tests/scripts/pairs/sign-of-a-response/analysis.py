import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
d = pd.DataFrame({"x": [0.5, 1.1, 1.9, 2.4, 3.0, 3.8, 4.1, 5.2], "hit": [False, False, True, False, False, True, True, True]})
b = smf.glm("hit ~ x", d, family=sm.families.Binomial()).fit().params
