import numpy as np
import statsmodels.api as sm
x = np.arange(1, 11)
y = np.array([1, 4, 6, 2, 3, 5, 6, 7, 1, 6])
w = np.array([1, 0, 4, 3, 5, 2, 6, 4, 2, 6])
se = sm.WLS(y, sm.add_constant(x), weights=w).fit().bse
