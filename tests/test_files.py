"""Saving loses nothing."""

import os
import stat

import pytest

from mdcnn import InputError, files


def test_an_input_is_known_under_every_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (table := tmp_path / "a.csv").write_text("mine")
    (tmp_path / "soft.csv").symlink_to(table)
    os.link(table, "hard.csv")
    for name in ("a.csv", "sub/../a.csv", "soft.csv", "hard.csv", table):
        with pytest.raises(InputError, match="input itself"):
            files.check_output(name, [".csv"], [None, "soft.csv"])
    assert files.check_output("b.CSV", [".csv"], ["a.csv"]) == ".csv"
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_writing_keeps_the_mode(tmp_path, mode):
    (path := tmp_path / "a.json").touch()
    path.chmod(mode)
    files.write(path, b"new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_bytes()) == (mode, b"new")
