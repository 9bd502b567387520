import numpy as np
x = np.array([3.3, 1.2, 8.8, 5.1])
ranking = np.argsort(x)
