import pytest
from click.testing import CliRunner
from disk import copy_examples

from tehon.cli.main import cli


@pytest.fixture
def repo(tmp_path, monkeypatch):
    root = copy_examples(tmp_path / "repo")
    (root / ".git").mkdir()

    monkeypatch.chdir(root)
    return root


@pytest.fixture
def run(repo):
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
