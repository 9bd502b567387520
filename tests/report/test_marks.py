import re
from pathlib import Path

import pytest


def marks(language):
    return re.findall(rf'id="p1-{language}0-\d+" class="line (\w*)"', Path("r.html").read_text())


@pytest.mark.parametrize(
    "step",
    ["t.loc[1, 'top'] = np.nan", "t['top'] = t['top'].to_numpy()[::-1]", "t.loc[1, 'site'] = 'z'"],
)
def test_a_step_agrees_only_if_r_has_all_of_it_in_its_order(pair, step):
    r_code = "t <- data.frame(site = c('a', 'b', 'c'), top = sqrt(2:4), avg = log(5:7))"
    table = "pd.DataFrame(dict(site=[*'abc'], top=np.sqrt([2, 3, 4]), avg=np.log([5, 6, 7])))"
    port = f"import numpy as np, pandas as pd\nt = {table}\n{step}\nt = {table}"
    assert pair(r_code, port, "--html", "r.html").status == 0
    assert marks("python") == ["", "agrees", "unchecked", "agrees"]


def test_a_long_table_shows_its_worst_rows_by_either_measure(pair):
    port = "import numpy as np\nx = np.sqrt(np.arange(1, 1001)) + 0.001\nx[700] += 0.01"
    assert pair("x <- sqrt(1:1000)", port, "--html", "r.html").status == 1
    assert {"1", "701"} <= {*re.findall(r'<th scope="row">(\d+)', Path("r.html").read_text())}
