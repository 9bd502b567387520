import numpy as np
import statsmodels.api as sm
x = np.arange(1, 8)
y = np.array([2.2, 3.9, 6.4, 7.7, 10.5, 11.6, 14.3])
score = sm.OLS(y, sm.add_constant(x)).fit().bic
