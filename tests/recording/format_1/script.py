import numpy as np

d = {"x": [1, 2, 4], "twice": [2, 4, 8]}
spread = np.std(d["twice"])
half = spread / 2
