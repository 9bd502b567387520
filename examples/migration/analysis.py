# How far is each batch's yield from the usual?
import numpy as np

yields = np.array([71.2, 68.4, 74.9, 70.1, 66.8, 72.5, 79.3, 69.7])
centre = np.mean(yields)
spread = np.std(yields)
std_err = spread / np.sqrt(len(yields))
z = (yields - centre) / spread
