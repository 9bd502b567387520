import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    if "PYPORT_SHARED" not in os.environ:
        needy = [item for item in items if item.get_closest_marker("shared")]
        config.hook.pytest_deselected(items=needy)
        items[:] = [item for item in items if item not in needy]


@pytest.fixture(scope="session")
def shared(pytestconfig):
    """The folder with the tutorials and the NIST data. Tests that use it are marked `shared`."""
    return (pytestconfig.rootpath / Path(os.environ["PYPORT_SHARED"])).resolve()
