import numpy as np
v = np.array([4, 8, 15, 16, 23, 42, 7, 1, 9])
m = v.reshape(3, 3)
sums = m.sum(axis=1)
