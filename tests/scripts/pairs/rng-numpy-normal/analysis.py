import numpy as np
np.random.seed(42)
n = 20
noise = np.random.normal(0, 2**2, n)
total = noise.sum()
