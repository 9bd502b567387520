"""A pair that reads and writes a large CSV, against its two scripts run plainly in the same run.

Give it numbers of rows to time other sizes.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import compare_and_plain, duration, print_machine, print_table

from pyport import R

IN_R = """
sales <- read.csv("sales.csv")
sold <- sales[sales$units > 0, ]
sold$revenue <- sold$units * sold$price * (1 - sold$discount)
sold$share <- sold$revenue / sum(sold$revenue, na.rm = TRUE)
print(tapply(sold$revenue, sold$region, mean, na.rm = TRUE))
write.csv(sold, "sold.csv", row.names = FALSE)
"""
IN_PYTHON = """
import pandas as pd
sales = pd.read_csv("sales.csv")
sold = sales[sales.units > 0].copy()
sold["revenue"] = sold.units * sold.price * (1 - sold.discount)
sold["share"] = sold.revenue / sold.revenue.sum()
print(sold.groupby("region").revenue.mean())
sold.to_csv("sold.csv", index=False)
"""


def sales(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "id": np.arange(1, rows + 1),
            "region": random.choice(["north", "south", "east", "west"], rows),
            "customer": np.char.add("C", random.integers(0, rows // 10, rows).astype(str)),
            "units": random.integers(0, 20, rows),
            "price": random.gamma(4, 5, rows).round(2),
            "discount": random.integers(0, 250, rows) / 1000,
        }
    ).assign(discount=lambda frame: frame.discount.mask(random.random(rows) < 0.05))


def measured(rows: int, other_data: str, home: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        sales(rows).to_csv(Path(folder, "sales.csv"), index=False)
        runs = 3 if rows < 1_000_000 else 1
        compared, plain = compare_and_plain(
            (IN_R, IN_PYTHON), home, folder, runs, memory=True, other_data=other_data
        )
        results = json.loads(Path(folder, "report.json").read_text())["results"]
    assert {row["name"]: row["verdict"] for row in results}["sold.csv"] == "ok"
    return [
        f"{rows:,}",
        other_data,
        duration(compared.seconds),
        duration(plain.seconds),
        f"{compared.seconds / plain.seconds:.2f}",
        f"{compared.processor_seconds / plain.processor_seconds:.2f}",
        f"{compared.megabytes:.0f} MB",
        f"{plain.megabytes:.0f} MB",
    ]


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
        home = Path(r.call("R.home"))
    sizes = [*map(int, sys.argv[1:])] or [300_000, 3_000_000]
    header = ["Rows", "Other data", "pyport", "The two scripts", "Ratio", "Ratio of processor time"]
    costs = [measured(rows, level, home) for rows in sizes for level in ("none", "similar")]
    print_table([*header, "Peak memory", "The scripts'"], costs)


if __name__ == "__main__":
    main()
