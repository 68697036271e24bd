"""Files for tests: written, copied from the examples or a real corpus, committed and read."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tehon.documents.document import Document
from tehon.files import read_text

PROJECT = Path(__file__).parents[1]
EXAMPLES = PROJECT / "examples"


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def link(path, target):
    """The test is skipped where that is not allowed, as on Windows outside developer mode."""
    with suppress(OSError):
        path.symlink_to(target)
    if os.name == "nt" and not path.is_symlink():
        pytest.skip("needs symbolic links")
    assert path.is_symlink()


def read_document(root, path, encoding="utf-8"):
    return Document(path, read_text(root / path, path, encoding))


def git(root, *arguments):
    if not shutil.which("git"):
        pytest.skip("needs git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


def commit(root):
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(root, *arguments)


def copy_examples(root):
    return shutil.copytree(EXAMPLES, root, ignore=shutil.ignore_patterns(".tehon"))


def real_corpus(name):
    """Read-only. The test is skipped where there is none."""
    if "TEHON_CORPORA" not in os.environ:
        pytest.skip("TEHON_CORPORA is not set")
    return Path(os.environ["TEHON_CORPORA"], name)


def copy_corpus(name, root):
    shutil.copytree(real_corpus(name), root, copy_function=shutil.copyfile)
    for folder in (root, *(path for path in root.rglob("*") if path.is_dir())):
        folder.chmod(0o755)
    return root
