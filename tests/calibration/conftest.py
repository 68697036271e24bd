import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tehon.cli.main import cli


@pytest.fixture
def repo(tmp_path, monkeypatch):
    root = tmp_path / "repo"
    shutil.copytree(Path(__file__).parents[2] / "examples", root, ignore=shutil.ignore_patterns(".tehon"))
    (root / ".git").mkdir()
    (tmp_path / "config.toml").touch()
    monkeypatch.setenv("TEHON_CONFIG", str(tmp_path / "config.toml"))
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def run(repo):
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
