import numpy as np
x = np.array([2.5, 3.1, 4.8, 6.0, 7.7])
w = np.array([1, 3, 2, 5, 2])
v = np.cov(x, aweights=w)
