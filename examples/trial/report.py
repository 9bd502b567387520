"""Does walking early shorten the stay after hip surgery? The data are simulated."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import statsmodels.formula.api as smf
from trial import cleaning, tables


def main():
    stays = cleaning.load("data/patients.csv")
    print(f"Patients analysed: {len(stays)}")

    by_arm = tables.by_arm(stays)
    print(by_arm.round(2))
    Path("out").mkdir(exist_ok=True)
    by_arm.to_csv("out/arms.csv")

    model = smf.ols("np.log(days) ~ walking + age", stays).fit()
    print(model.summary())
    print(f"Ratio of stays: {np.exp(model.params['walking']):.3f}")

    figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
    axes.bar(by_arm.index, by_arm["mean_days"], yerr=2 * by_arm["se"], capsize=8)
    axes.set(xlabel="Arm", ylabel="Days in hospital")
    figure.savefig("out/stays.png", dpi=110)


if __name__ == "__main__":
    main()
