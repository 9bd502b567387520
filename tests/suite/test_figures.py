import io

import numpy as np
import pytest

from pyport.suite.figures import figures


@pytest.mark.heavy
def test_the_figures_render_show_the_published_lines_and_are_in_the_docs(pytestconfig):
    by_name = {figure.get_label(): figure for figure in figures().values()}
    images = pytestconfig.rootpath / "docs" / "ports" / "images"
    assert by_name.keys() <= {path.stem for path in images.glob("*.png")}
    for figure in by_name.values():
        figure.savefig(io.BytesIO(), format="png", dpi=30)
    for name, published in [("lm", [0.5811147, 2.234814]), ("svm", [-0.07622334, 2.38518737])]:
        _, weighted = by_name[name].axes[0].lines
        np.testing.assert_allclose(np.polyfit(*weighted.get_data(), 1)[::-1], published, atol=5e-8)
