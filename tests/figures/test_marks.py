"""Each kind of mark, as real R and the real Python libraries draw it."""

import pytest
from gallery import check, figures_of, ports_in

COMMON, OTHERS = ports_in("common.txt"), ports_in("others.txt")
OTHERS_START = "import altair as alt, plotly.express as px\nfrom plotnine import *\n"


@pytest.fixture(scope="module")
def common(tmp_path_factory, r_home):
    return figures_of(COMMON, tmp_path_factory.mktemp("common"), r_home)


@pytest.fixture(scope="module")
def others(tmp_path_factory, r_home):
    return figures_of(OTHERS, tmp_path_factory.mktemp("others"), r_home, OTHERS_START)


def test_matplotlib_seaborn_and_pandas(common, subtests):
    for port in COMMON:
        with subtests.test(str(port)):
            check(port, common[port])


@pytest.mark.heavy
def test_plotnine_plotly_altair_and_others(others, subtests):
    for port in OTHERS:
        with subtests.test(str(port)):
            check(port, others[port])
