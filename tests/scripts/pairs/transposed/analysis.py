import numpy as np
m = np.array([[1.5, 2.5, 4], [3, 7, 9.5]])
totals = m.cumsum(axis=1)
