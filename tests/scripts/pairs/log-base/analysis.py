import numpy as np
x = np.array([1, 20, 350])
level = np.log(x)
