import numpy as np
from pyport import RRandom
spread = np.std(RRandom(3).rnorm(12))
