import numpy as np
import statsmodels.api as sm
x = np.array([1, 2, 3, 4, 6])
b = sm.OLS([2.2, 3.1, 6.5, 6.9, 12.4], sm.add_constant(x)).fit().params
