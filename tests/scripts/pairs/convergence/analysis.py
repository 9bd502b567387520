import numpy as np
from scipy.optimize import minimize_scalar
best = minimize_scalar(lambda t: np.exp(t) - 3 * t).x
