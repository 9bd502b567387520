import numpy as np
from numpy.random import default_rng
x = np.array([4.1, 5.6, 3.8, 7.2, 6.4])
rng = default_rng(7)
means = np.empty(50)
for i in range(50):
    means[i] = x[rng.integers(0, 5, 5)].mean()
se = means.std(ddof=1)
