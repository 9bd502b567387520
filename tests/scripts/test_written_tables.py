"""A written table is read as its writer's arguments say, whatever its first line looks like."""

import pytest

IN_R = "d <- data.frame(a = c(1, 2, 3), b = c(10, 20, 40) / 8)\n"
IN_PYTHON = (
    "import numpy as np, pandas as pd\n"
    "e = pd.DataFrame({'a': [1, 2, 3], 'b': np.array([@, 20, 40]) / 8})\n"
)
BARE = "col.names = FALSE, row.names = FALSE"

WRITERS = {
    "whole numbers and no header": (
        f"write.table(d * 8, 'o.csv', sep = ',', {BARE})",
        "np.savetxt('o.csv', e * 8, delimiter=';')",
    ),
    "bars against commas": (
        "write.table(d, 'o.csv', sep = '|')",
        "e.to_csv('o.csv')",
    ),
    "a decimal comma beside text with a point": (
        "write.csv2(cbind(d, site = 'St. Anne'), 'o.csv', row.names = FALSE)",
        "e.assign(site='St. Anne').to_csv('o.csv', index=False)",
    ),
    "one column with a decimal comma": (
        "write.csv(d['b'], 'o.csv', row.names = FALSE)",
        "mark = ','; e[['b']].to_csv('o.csv', sep=';', decimal=mark, index=False)",
    ),
    "row names and no header": (
        "write.table(d, 'o.tsv', sep = '\\t', col.names = FALSE)",
        "e.to_csv('o.tsv', sep='\\t', header=False)",
    ),
    "spaces in a text file": (
        "write.table(d, 'o.txt')",
        "e.to_csv('o.txt', sep=' ')",
    ),
    "appended rows": (
        "for (i in 1:3)\n"
        "  write.table(d[i, ], 'o.csv', sep = '|', append = i > 1, col.names = i == 1)",
        "for i in range(3):\n"
        "    e[i:i + 1].to_csv('o.csv', sep=':', mode='a' if i else 'w', header=not i)",
    ),
    "a path that is worked out in the call": (
        "write.csv(d, 'first.csv'); write.table(read.csv('first.csv')[-1], sep = '|',\n"
        "  file = file.path(normalizePath('.'), 'o.csv'))",
        "e.to_csv('first.csv'); e.to_csv('draft', sep='|')\n"
        "import os; os.replace('draft', 'o.csv')",
    ),
    "written again by hand": (
        "write.table(d, 'o.csv', sep = '|'); writeLines(c('a;b', paste0(d$a, ';', d$b)), 'o.csv')",
        "e.to_csv('o.csv', sep='|'); text = e.to_csv(index=False)\n"
        "with open('o.csv', 'w') as file: file.write(text)",
    ),
    "data.table and polars": (
        "data.table::fwrite(d, 'o.csv', sep = '|', dec = ',', col.names = FALSE)",
        "import polars as pl\n"
        "pl.DataFrame(e.to_dict('list')).write_csv('o.csv', separator=':', include_header=False)",
    ),
    "readr": (
        "readr::write_csv2(d['b'], 'o.csv'); readr::write_delim(d, 'p.csv', delim = '|')",
        "e[['b']].to_csv('o.csv', index=False); e.to_csv('p.csv', index=False)",
    ),
}


@pytest.mark.parametrize(("r_code", "python_code"), WRITERS.values(), ids=WRITERS)
@pytest.mark.sampled(3)
def test_right_file_agrees_and_wrong_first_row_differs(pair, analysts_r, r_code, python_code):
    for first, verdict in (("10", "ok"), ("11", "differ")):
        python = IN_PYTHON.replace("@", first) + python_code
        run = pair(IN_R + r_code, python, "--r", analysts_r, "--no-rerun")
        files = {row["verdict"] for row in run.json["results"] if row["kind"] == "written"}
        assert files - {"follows"} == {verdict}, run.text
