from pyport.suite import data
from pyport.suite.case import FIXTURES


def test_the_fixtures_are_what_their_command_writes(r, tmp_path):
    data.regenerate(r, tmp_path)
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_text() for path in FIXTURES.glob("*.csv")}
