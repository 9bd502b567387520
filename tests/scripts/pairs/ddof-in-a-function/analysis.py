import numpy as np
x = np.array([2.1, 3.5, 4.4, 7.9, 6.2])
def relative(v):
    return v.std() / v.mean()
cv = relative(x)
