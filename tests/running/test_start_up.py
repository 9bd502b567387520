"""The port starts once R has ended, and with nothing imported for it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "migration"
LATE_WRITER = "Sys.sleep(0.7)\nwriteLines('42', 'out.txt')\nresult <- sqrt(42)"
READER = "value = float(open('out.txt').read())"


def test_a_module_is_imported_after_r_has_ended(write, cli):
    port = "import stage\nresult = stage.value**0.5"
    write({"a.R": LATE_WRITER, "out.txt": "1", "stage.py": READER, "a.py": port})
    assert cli("compare", "a.R", "a.py").verdicts["result"] == "ok"


def test_a_library_is_not_imported_before_what_configures_it(write, agrees):
    port = """
        import sys
        result = 0 if "numpy" in sys.modules else 42
        import numpy
    """
    write({"a.R": "result <- 6 * 7", "a.py": port})
    agrees("a.R", "a.py")


def test_an_import_that_fails_is_reported_at_its_line(pair):
    run = pair("result <- 6 * 7", "import math\nfrom numpy import no_such_name\nresult = 42")
    assert run.status == 2
    assert "no_such_name" in run.json["error"]
    assert "a.py:2" in run.json["error"]


def test_the_port_does_not_run_if_r_fails(pair):
    run = pair("Sys.sleep(0.7)\nstop('no data')", "import math\nopen('ran.txt', 'w').close()")
    assert run.status == 2
    assert not Path("ran.txt").exists()


def test_the_port_gets_a_time_zone_that_the_project_sets(write, agrees):
    port = "import time\nresult = time.strftime('%H', time.localtime(1.7e9))"
    write({".Renviron": "TZ=EST5", "a.R": "result <- '17'", "a.py": port})
    agrees("a.R", "a.py")


@pytest.mark.parametrize(("spread", "status"), [("yields, ddof=1", 0), ("yields", 1)])
def test_plain_numbers_are_compared_without_pandas(spread, status, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    port = tmp_path / "analysis.py"
    port.write_text(port.read_text().replace("np.std(yields)", f"np.std({spread})"))
    code = (
        "import sys, pyport.cli\n"
        "options = '--search 0 --other-data none'.split()\n"
        "status = pyport.cli.main(['compare', 'analysis.R', 'analysis.py', *options])\n"
        "print(status, 'pandas' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().splitlines()[-1] == f"{status} False"
