import pytest
from disk import copy_examples
from fake_server import FakeServer
from repository import Repository

from tehon.judges import api


@pytest.fixture(autouse=True)
def config(tmp_path_factory, monkeypatch):
    """The user's configuration, empty. No key or endpoint of the real user is in reach."""
    for maker in ("OPENAI", "ANTHROPIC", "OLLAMA"):
        for setting in ("API_KEY", "BASE_URL", "HOST"):
            monkeypatch.delenv(f"{maker}_{setting}", raising=False)
    path = tmp_path_factory.mktemp("home") / "config.toml"
    path.touch()
    monkeypatch.setenv("TEHON_CONFIG", str(path))
    monkeypatch.setattr(api, "FIRST_WAIT", 0)
    return path


@pytest.fixture
def server():
    with FakeServer() as running:
        yield running


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """A copy of examples/ as the working folder."""
    root = copy_examples(tmp_path / "repo")
    monkeypatch.chdir(root)
    return Repository(root)
