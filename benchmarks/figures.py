"""What comparing a scatter of a million points costs, against drawing it plainly twice."""

import tempfile
from pathlib import Path

from timing import compare_and_plain, duration, print_machine, print_table

from pyport import R

DATA = "i <- 1:1e6\nd <- data.frame(x = sin(i), y = cos(i / 7) + sin(i) / 3)\n"
DRAWINGS = {
    "base graphics": 'png("points.png")\nplot(d$x, d$y)\ninvisible(dev.off())\n',
    "ggplot2": "library(ggplot2)\n"
    'ggsave("points.png", ggplot(d, aes(x, y)) + geom_point(), width = 5, height = 5, dpi = 96)\n',
}
# The port has its rows in another order, which is the most work to compare.
PORT = """import matplotlib.pyplot as plt, numpy as np
turns = np.arange(10**6, 0, -1)
plt.scatter(np.sin(turns), np.cos(turns / 7) + np.sin(turns) / 3)
plt.savefig("points.png")
"""


def main() -> None:
    with R(packages=["ggplot2"]) as r:
        print_machine(r)
        home = Path(r.call("R.home"))
    rows = []
    for library, code in DRAWINGS.items():
        with tempfile.TemporaryDirectory() as folder:
            own, peer = compare_and_plain((DATA + code, PORT), home, folder, runs=1, memory=True)
        times = own.processor_seconds, peer.processor_seconds
        sizes = own.megabytes, peer.megabytes
        rows.append(
            [f"{library}: processor time", *map(duration, times), f"{times[0] / times[1]:.2f}"]
        )
        rows.append(
            [
                f"{library}: peak memory",
                *(f"{mb:.0f} MB" for mb in sizes),
                f"{sizes[0] / sizes[1]:.2f}",
            ]
        )
    print_table(["A million points", "pyport", "The two scripts", "Ratio"], rows)


if __name__ == "__main__":
    main()
