"""The result is the same on any number of cores, for one document as for all, and warm as cold."""

import os
import shutil
import subprocess
import sys
from random import Random

import pytest
from disk import write

import tehon

# A process of its own, as one with a second thread is never forked.
SCRIPT = """
import os, sys, threading, tehon
os.register_at_fork(after_in_parent=lambda: print("fork", file=sys.stderr))
{before}
print(tehon.render(tehon.grade(), "json"))
"""
GARBAGE = """
import gc; gc.disable(); P = os.getpid(); a = A(); a.a = a; del a
os.getppid = lambda: (gc.collect(), P)[1]  # only a helper asks
"""
several_cores = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def note(number, rng):
    def paragraph():
        return f"Passage {rng.randrange(1500)} " + "says the same thing at some length, " * 3

    titles = [title for title in ("Context", "Decision", "Limits") if rng.random() > 0.03]
    sections = "".join(f"## {title}\n\n{paragraph()}\n\n" for title in titles)
    link = f"[more]({rng.randrange(170)}.md#{rng.choice(['context', 'limits'])})"
    return f"---\nstatus: {rng.choice(['ready', 'draft'])}\n---\n\n# Note {number}\n\n{sections}{link}\n"


@pytest.fixture
def root(tmp_path):
    rng = Random(1)
    notes = {f"notes/{number}.md": note(number, rng) for number in range(160)}
    return write(tmp_path, {"tehon.toml": "", "notes/broken.md": b"\xff", **notes})


def run(root, before="", cores=""):
    shutil.rmtree(root / ".tehon", ignore_errors=True)
    command = [sys.executable, "-c", SCRIPT.format(before=before)]
    variables = os.environ | {"TEHON_CORES": cores}
    return subprocess.run(command, cwd=root, env=variables, capture_output=True, text=True, timeout=120)


@several_cores
@pytest.mark.parametrize(
    "before, forks",
    [
        ("", 2),
        ("os.register_at_fork(after_in_child=lambda: (os.closerange(3, 99), os._exit(9)))", 2),
        ("import msgspec; os.register_at_fork(after_in_child=lambda: delattr(msgspec.msgpack, 'encode'))", 2),
        ("import signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN)", 2),
        ("class A: __del__ = lambda _: os.getpid() == P or os.write(2, b'twice')\n" + GARBAGE, 2),
        ("os.environ['TEHON_CORES'] = ''; os.sched_getaffinity = lambda _: {0, 1, 2, 3}", 4),
        ("def refuse(): raise BlockingIOError\nos.fork = refuse", 0),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", 0),
    ],
    ids=[
        "plain",
        "helper dies",
        "helper fails",
        "host ignores children",
        "host has garbage",
        "more cores",
        "no process left",
        "a thread runs",
    ],
)
def test_several_cores_give_the_result_of_one(root, before, forks):
    alone, shared = run(root, cores="1"), run(root, before, cores="2")
    assert "notes/broken.md" in alone.stdout and "dead-link" in alone.stdout and not alone.stderr
    assert (shared.stdout, shared.stderr) == (alone.stdout, "fork\n" * forks)


@several_cores
def test_an_error_in_the_shared_work_is_raised_once(root):
    write(root, {"tehon.toml": '[rules]\nplacehodler = "off"\n'})
    assert run(root).stderr.count("UsageError: tehon.toml: unknown rule") == 1


def test_a_wrong_number_of_cores_is_named(root, monkeypatch):
    monkeypatch.setenv("TEHON_CORES", "many")
    with pytest.raises(tehon.UsageError, match="TEHON_CORES is `many`"):
        tehon.grade(root)


def findings(*paths):
    return {result.path: result.findings for result in tehon.grade(*paths).documents}


def test_a_document_alone_gets_what_it_gets_among_all(root):
    together = findings(root)
    copying = [path for path, found in together.items() if any(it.rule == "boilerplate" for it in found)]
    assert len(copying) > 5
    for path in copying[:15]:
        assert findings(root / path) == {path: together[path]}


def test_warm_equals_cold_after_each_edit(root, tmp_path_factory):
    rng = Random(2)
    findings(root)
    for step in range(8):
        number = rng.randrange(160)
        write(root, {f"notes/{number}.md": note(number, rng)})
        if step == 5:
            (root / "notes/7.md").unlink()
        copy = shutil.copytree(root, tmp_path_factory.mktemp("cold") / "x", ignore=lambda *_: [".tehon"])
        assert findings(root) == findings(copy)
