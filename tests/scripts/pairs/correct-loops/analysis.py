import sys
import numpy as np
x = np.array([2, 3, 5, 7])
running = []
for i in range(4):
    running.append(x[: i + 1].sum())
k = 0
while 2**k < x.sum():
    k += 1
if __name__ == "__main__":
    size = "large" if k > 3 else "small"
    sys.exit(0)
