import numpy as np
x = np.array([0.1, 0.7, 1.3, 2.9], dtype=np.float32)
total = x.sum()
