import numpy as np

d = {"x": [1, 2, 4], "twice": [2, 4, 8]}
spread = np.std(d["twice"])
half = spread / 2
print(f"A third of the median: {np.median(d['twice']) / 3:.2f}")
np.savetxt("roots.csv", np.sqrt(d["x"]), header="root", comments="")
np.savetxt("bare.csv", np.column_stack([d["x"], np.square(d["x"])]), "%d", delimiter=",")
