"""The weighted learning tutorial on pyport's ports. It prints R's numbers, and needs no R.

python examples/tutorial/weighted_learning.py [--figures FOLDER]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from pyport import RRandom, ports

parser = argparse.ArgumentParser(description="The weighted learning tutorial.")
parser.add_argument("--figures", type=Path, metavar="FOLDER", help="write the figures there")
figure_folder = parser.parse_known_args()[0].figures

# Every draw comes from this one stream, as after set.seed(1), so the order of the steps matters.
rng = RRandom(1)
n = 100

# A noisy line, and weights that favour the points below it.
line = ports.simulate_line(rng, n)
line["w"] = ports.simulate_weights(rng, line["x"], line["y"])
line_noise = line["noise"].to_numpy()

# Least squares without and with the weights, by lm and from the normal equations.
lm_model = ports.lm("y ~ x", line)
weighted_lm_model = ports.lm("y ~ x", line, weights="w")
lm_coefficients = lm_model.coefficients
weighted_lm_coefficients = weighted_lm_model.coefficients

design = np.column_stack([np.ones(n), line["x"]])
solved_coefficients = ports.solve_normal_equations(design, line["y"])
weighted_solved_coefficients = ports.solve_normal_equations(design, line["y"], weights=line["w"])

# Resampling rows by weight gives weights to any method. With lm it recovers the weighted fit.
n_boot = 10_000
lm_bootstrap = ports.bootstrap_lm(line["x"], line["y"], line["w"], n_boot, rng)
bootstrap_lm_coefficients = lm_bootstrap.mean

# e1071's svm takes no weights, so here the bootstrap is the only way.
svm_coefficients = ports.svm(line["x"], line["y"], kernel="linear", scale=False).coefficients
svm_bootstrap = ports.bootstrap_svm(line["x"], line["y"], line["w"], n_boot, rng, n_jobs=2)
svm_replicates = svm_bootstrap.replicates
bootstrap_svm_coefficients = svm_bootstrap.mean

table = {
    "lm": lm_coefficients,
    "by hand": solved_coefficients,
    "weighted lm": weighted_lm_coefficients,
    "weighted by hand": weighted_solved_coefficients,
    "bootstrap lm": bootstrap_lm_coefficients,
    "svm": svm_coefficients,
    "bootstrap svm": bootstrap_svm_coefficients,
}
print(pd.DataFrame(table).T.to_string(float_format="{:.8f}".format))

# The four lines on a grid.
grid_size = 1000
grid = np.linspace(line["x"].min() - 1, line["x"].max() + 1, grid_size)
grid_design = np.column_stack([np.ones(grid_size), grid])
lm_predictions = grid_design @ lm_coefficients
weighted_lm_predictions = grid_design @ weighted_lm_coefficients
svm_predictions = grid_design @ svm_coefficients
weighted_svm_predictions = grid_design @ bootstrap_svm_coefficients

# No line fits a cosine, but one for each query does, with weights that fall off with distance.
cosine = ports.simulate_cosine(rng, n)
x, y, cosine_noise = cosine[["x", "y", "noise"]].to_numpy().T
x_query = -5.0
w = ports.kernel_weights(x_query, x, bandwidth=1.0)

best_bandwidth = ports.select_bandwidth(x, y).bandwidth
print(f"\nAt x = {x_query:g} the curve is {2 * np.cos(x_query):.3f}. Local regression gives")
for bandwidth in (1.0, best_bandwidth):
    print(f"  {ports.lwr(x, y, x_query, bandwidth):.3f} with bandwidth {bandwidth:.2f}")

if figure_folder is not None:
    from pyport.suite.figures import draw

    figure_folder.mkdir(parents=True, exist_ok=True)
    lm_lines = [lm_coefficients, weighted_lm_coefficients]
    svm_lines = [svm_coefficients, bootstrap_svm_coefficients]
    for figure in draw(line, cosine, lm_lines, svm_lines).values():
        figure.savefig(figure_folder / f"{figure.get_label()}.png", dpi=100)
