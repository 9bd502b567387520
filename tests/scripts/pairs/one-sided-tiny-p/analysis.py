import numpy as np
from scipy import stats
x = np.array([1010.2, 1009.7, 1010.9, 1010.4, 1009.9, 1010.5])
z = x.mean() - 1000
p = stats.norm.sf(z)
