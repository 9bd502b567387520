import numpy as np
x = np.array([1, 5, 5.5, 7, 9])
n_high = np.sum(x > 5)
