"""Where Windows and macOS differ from Linux."""

import os
import sys
import threading

import pytest
from repository import DRAFT, GAPS, GOOD, Agent, reply

import tehon
from tehon.corpus.spelling import Spelling

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_a_name_is_spelled_as_its_folder_lists_it(repo):
    repo.write("Docs/カ\u3099イド.md", "")
    assert Spelling(repo.root).of(repo.root / "DOCS/ガイド.MD") == "Docs/カ\u3099イド.md"
    assert Spelling(repo.root).of(repo.root / "docs/absent/a.md") == "Docs/absent/a.md"


def test_another_letter_case_names_the_same_document(repo):
    if not (repo.root / GAPS.upper()).exists():
        pytest.skip("needs a disk that ignores letter case")
    assert repo.graded(GAPS.upper(), "--reference", GOOD.upper()) == repo.graded(GAPS, "--reference", GOOD)


@windows_only
@pytest.mark.parametrize("spelling", ["{relative}", "{absolute}", "\\\\?\\{absolute}"])
def test_each_spelling_of_a_path(repo, spelling):
    path = spelling.format(relative=GAPS.replace("/", "\\"), absolute=repo.root / GAPS)
    assert repo.graded(path) == repo.graded(GAPS)


@windows_only
def test_a_repository_makes_tehon_look_at_no_other_drive(repo, monkeypatch):
    elsewhere = "Q:" if repo.root.drive.upper() != "Q:" else "R:"
    seen, realpath = [], os.path.realpath
    monkeypatch.setattr(os.path, "realpath", lambda path, **more: seen.append(path) or realpath(path, **more))
    repo.write("a.md", f"# A\n\n[a](/{elsewhere}%5Cdocs/a.md)\n")
    assert [it["rule"] for it in repo.graded("a.md")["findings"]] == ["dead-link"]
    repo.write("tehon.toml", f"rubric = '{elsewhere}\\rubric.yaml'\n")
    assert "outside the root" in repo.run("grade", exits=2).stderr
    assert seen
    assert not any(str(path).startswith(elsewhere) for path in seen)


def test_a_record_and_a_document_that_another_program_has_open_are_written(repo):
    repo.apply(reply())
    (record,) = repo.root.glob(".tehon/grades/*.json")
    files = [record.open("rb"), (repo.root / DRAFT).open("rb")]
    closers = [threading.Timer(0.5 * turn, file.close) for turn, file in enumerate(files, 1)]

    def answer(plan):
        for closer in closers:
            closer.start()
        return {}

    report = tehon.grade(DRAFT, judge=Agent(answer, name="second"), inline=True)
    for closer in closers:
        closer.join()
    assert report.errors == ()
    assert repo.records()[0]["judgement"]["conditions"]["judge"] == "second"
    assert "second" in repo.read(DRAFT)
