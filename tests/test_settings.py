import pytest

from pyport import PyportError
from pyport.settings import load_settings


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("r = 4.4", "r must be text"),
        ("mode = 'replai'", "mode must be one of"),
        ("rtol = -1", "rtol must be"),
        ("rtol = nan", "rtol must be"),
        ("timeout = 0", "timeout must be"),
        ("packages = 'Hmisc'", "packages must be a list"),
        ("pairs = [{ r = 'a.R' }]", "needs both"),
        ("pairs = [{ r = 'a.R', pyhton = 'a.py' }]", "Did you mean 'python'"),
        ("rtol = ", "not valid TOML"),
    ],
)
def test_bad_setting_is_named(tmp_path, line, words):
    (tmp_path / "pyproject.toml").write_text(f"[tool.pyport]\n{line}")
    with pytest.raises(PyportError, match=words):
        load_settings(tmp_path)


def test_nearest_table_counts_and_the_environment_overrides_it(tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text("[tool.pyport]\nr = '4.4'")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "pyproject.toml").write_text("[project]\nname = 'other'")
    monkeypatch.delenv("PYPORT_R", raising=False)
    settings = load_settings(tmp_path / "inner")
    assert (settings.root, settings.r) == (tmp_path, "4.4")
    monkeypatch.setenv("PYPORT_R", "system")
    assert load_settings(tmp_path).r == "system"


def test_file_as_windows_saves_it_gives_the_same_settings(tmp_path):
    text = '[tool.pyport]\nsource = ["ağırlık.R"] # ölçüm\nrtol = 1e-6\n'
    (tmp_path / "pyproject.toml").write_text(text)
    clean = load_settings(tmp_path)
    (tmp_path / "pyproject.toml").write_bytes(
        text.strip().replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert load_settings(tmp_path) == clean
    assert clean.source == ("ağırlık.R",)
