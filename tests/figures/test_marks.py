"""Each kind of mark, as real R and the real Python libraries draw it."""

import pytest
from gallery import check, figures_of, ports_in

from pyport import R

OTHERS_START = "import altair as alt, plotly.express as px\nfrom plotnine import *\n"


def check_all(ports, folder, home, start=""):
    failures = []
    for port, figures in figures_of(ports, folder, home, start).items():
        try:
            check(port, figures)
        except AssertionError as failure:
            failures.append(f"{port}\n{failure}")
    assert not failures, "\n\n".join(failures)


def test_matplotlib_seaborn_and_pandas(tmp_path, analysts_r):
    check_all(ports_in("common.txt"), tmp_path, str(analysts_r))


@pytest.mark.heavy
def test_further_ways_to_draw_the_same(tmp_path, analysts_r):
    check_all(ports_in("further.txt"), tmp_path, str(analysts_r))


@pytest.mark.heavy
def test_plotnine_plotly_altair_and_others(tmp_path):
    with R(packages=["cowplot", "ggplot2", "lattice", "patchwork", "survival"]) as r:
        home = r.call("R.home")
    check_all(ports_in("others.txt"), tmp_path, home, OTHERS_START)
