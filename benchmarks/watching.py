"""What `pyport compare` costs, against running its two scripts plainly in the same run."""

import tempfile
from pathlib import Path

from timing import Cost, compare_and_plain, duration, print_machine, print_table

from pyport import R

ANALYSIS = (
    """
n <- 2000
d <- data.frame(x = sin(1:n), z = cos((1:n) / 7), g = rep(c("a", "b", "c", "d"), n / 4))
d$y <- 1 + 2 * d$x - d$z + sin((1:n)^2)
slope_without <- function(i) coef(lm(y ~ x + z + g, data = d[-i, ]))[["x"]]
slopes <- sapply(1:1200, slope_without)
cat("Jackknife spread:", sd(slopes), "\\n")
print(tapply(d$y, d$g, mean))
summary(lm(y ~ x + z + g, data = d))
""",
    """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
i = np.arange(1, 2001)
data = pd.DataFrame({"x": np.sin(i), "z": np.cos(i / 7), "g": list("abcd") * 500})
data["y"] = 1 + 2 * data.x - data.z + np.sin(i**2)
def slope(left_out):
    return smf.ols("y ~ x + z + g", data.drop(left_out)).fit().params["x"]
estimates = np.array([slope(row) for row in range(1200)])
print(f"Jackknife spread: {estimates.std(ddof=1):.6f}")
print(data.groupby("g").y.mean())
print(smf.ols("y ~ x + z + g", data).fit().summary())
""",
)
LOOP = (
    "total <- 0\nfor (i in 1:1e6) {\n  term <- sqrt(i) / (i + 1)\n  total <- total + term\n}\n"
    "print(total)",
    "import math\ntotal = 0\nfor i in range(1, 10**6 + 1):\n    term = math.sqrt(i) / (i + 1)\n"
    "    total += term\nprint(total)",
)
CALLS = (
    "f <- function(x) {\n  y <- x / 3\n  y * y\n}\nprint(sum(vapply(1:1e6, f, 0)))",
    "def f(x):\n    y = x / 3\n    return y * y\nprint(sum(f(i) for i in range(1, 10**6 + 1)))",
)
FRAME = (
    "d <- data.frame(a = sin(1:1e6), b = cos(1:1e6), c = 1:1e6 / 7, e = 1:1e6 %% 13)\n"
    + "".join(f"d$a <- d$a + d$b / {k}\n" for k in range(1, 31))
    + "print(colMeans(abs(d)))",
    "import numpy as np, pandas as pd\ni = np.arange(1, 10**6 + 1)\n"
    "d = pd.DataFrame({'a': np.sin(i), 'b': np.cos(i), 'c': i / 7, 'e': i % 13})\n"
    + "".join(f"d['a'] = d['a'] + d['b'] / {k}\n" for k in range(1, 31))
    + "print(d.abs().mean())",
)


def costs(scripts: tuple[str, str], home: Path, memory: bool = False) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        return compare_and_plain(scripts, home, folder, runs=3, memory=memory)


def variables(count: int) -> tuple[str, str]:
    in_r = "".join(f"v{k} <- sqrt({k} + 0.5)\n" for k in range(count))
    return in_r, "from math import sqrt\n" + in_r.replace("<-", "=")


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
        home = Path(r.call("R.home"))
    rows = []
    for work, scripts in (
        ("an analysis with 1,200 model fits", ANALYSIS),
        ("a million turns of a scalar loop", LOOP),
        ("a million calls of a small function", CALLS),
    ):
        compared, peer = (cost.seconds for cost in costs(scripts, home))
        rows.append([work, duration(compared), duration(peer), f"{compared / peer:.2f}"])
    compared, peer = (cost.megabytes for cost in costs(FRAME, home, memory=True))
    work = "peak memory, a million-row frame changed 30 times"
    rows.append([work, f"{compared:.0f} MB", f"{peer:.0f} MB", f"{compared / peer:.2f}"])
    print_table(["Work", "pyport", "The two scripts", "Ratio"], rows)
    counts = (100, 1000, 3000)
    times = [costs(variables(count), home)[0].seconds for count in counts]
    rows = [
        [
            f"{count:,}",
            duration(taken),
            duration((taken - times[0]) / (count - 100)) if count > 100 else "",
        ]
        for count, taken in zip(counts, times, strict=True)
    ]
    print_table(["Variables", "pyport", "For each beyond 100"], rows)


if __name__ == "__main__":
    main()
