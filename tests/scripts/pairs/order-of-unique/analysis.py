import numpy as np
x = ["pear", "fig", "apple", "fig"]
kinds = np.unique(x)
