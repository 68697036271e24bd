"""Disks that are full or closed to writing, and paths that lead nowhere."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from repository import DRAFT, Agent, sound, via

import tehon

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's files and limits")


def test_a_stored_grade_is_reused_where_no_run_can_be_kept(repo):
    tehon.grade(DRAFT, judge=Agent())
    shutil.rmtree(repo.root / ".tehon/runs")
    repo.write(".tehon/runs", "")
    report = tehon.grade(DRAFT, judge=Agent())
    assert (report.documents[0].verdict, report.errors) == ("pass", ())


def test_a_full_disk_is_one_line(repo):
    def said(script):
        done = subprocess.run(["sh", "-c", script, sys.executable, DRAFT], capture_output=True, text=True)
        assert (done.returncode, done.stderr.count("\n")) == (3, 1), done.stderr
        return done.stderr

    assert "standard output: cannot be written" in said('"$0" -m tehon grade "$1" > /dev/full')
    assert said('ulimit -f 0; "$0" -m tehon grade "$1" --judge command:false').startswith("error: ")


def test_a_read_only_tree_is_graded_and_left_as_it_is(repo, server):
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    if unprivileged and subprocess.run(["env", *unprivileged, "true"], capture_output=True).returncode:
        pytest.skip("root cannot give up its leave to write")

    def grade(*arguments):
        command = [*unprivileged, sys.executable, "-m", "tehon", "grade", DRAFT, "--format", "json"]
        done = subprocess.run([*command, *arguments], capture_output=True)
        return done.returncode, json.loads(done.stdout)

    server.handler, before = sound, repo.documents()
    subprocess.run(["chmod", "-R", "a-w", repo.root], check=True)
    assert grade()[0] == 0
    code, report = grade("--inline", *via(server))
    assert (code, report["documents"][0]["score"]) == (3, 100)
    assert any("cannot be written" in error["message"] for error in report["errors"])
    assert (repo.documents(), (repo.root / ".tehon").exists()) == (before, False)


def test_a_name_that_is_not_utf_8_is_its_own_error(repo):
    name = os.fsdecode(b"adr/\x8e\xe8.md")
    repo.write(name, "# Title\n")
    report = repo.json("grade", "adr", exits=3)
    assert (len(report["documents"]), [it["path"] for it in report["errors"]]) == (10, ["adr/??.md"])
    assert "Rename it" in report["errors"][0]["message"]
    with pytest.raises(tehon.UsageError, match="Rename it"):
        tehon.grade(name)


def test_paths_that_lead_nowhere(repo):
    (repo.root / "loop.md").symlink_to("loop.md")
    assert "symlink" in repo.run("grade", "loop.md", exits=2).stderr
    assert "cannot be written" in repo.run("plan", DRAFT, "--out", "loop.md", exits=3).stderr
    assert "no document" in repo.run("grade", DRAFT, "--reference", "x" * 300, exits=2).stderr
    assert "too long" in repo.run("apply", DRAFT, "--analysis-from", "x" * 300, "--by", "a", exits=2).stderr
