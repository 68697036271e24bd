"""`tehon grade` with no judge: output, exit codes and bad input."""

import os
import subprocess
import sys

import pytest
from disk import commit, git
from repository import DRAFT, GAPS, GOOD, RUNBOOK, reply
from rich.cells import cell_len


def test_rules_lower_a_ceiling_and_nothing_passes_unread(repo):
    before = repo.documents()
    report = repo.json("grade")
    by_path = {document["path"]: document for document in report["documents"]}
    assert (report["version"], report["errors"], len(by_path)) == (1, [], 19)
    assert {document["verdict"] for document in by_path.values()} == {"needs-work", "unjudged"}
    assert all(
        it["score"] is None and it["judge"] is None and "reference" not in it for it in by_path.values()
    )
    assert (by_path[GOOD]["ceiling"], by_path[GAPS]["ceiling"]) == (100, 93)
    assert (by_path[GAPS]["id"], by_path[GAPS]["kind"]) == ("adr-0008", "adr")
    for path, document in by_path.items():
        for finding in document["findings"]:
            assert finding["quote"] in repo.read(path).split("\n")[finding["line"] - 1]
    assert repo.documents() == before
    assert repo.records() == []


def test_one_file_still_learns_from_its_whole_kind(repo):
    assert "7 of 7" in " ".join(finding["message"] for finding in repo.graded(GAPS)["findings"])


def test_the_report_says_what_ran_then_the_worst_then_the_scores(repo):
    text = repo.run("grade", "--random-reference").stdout
    places = [
        text.index(it)
        for it in ("Documents checked: 19", "No judge ran", "handle-power-outage", f"{GAPS}:29", "Scores")
    ]
    assert places == sorted(places)
    assert "> - The burst allowance is TBD." in text
    assert "Fix: Replace" in text
    assert "対処: 実際の内容" in text
    assert "in the example adr-000" in text
    assert "\x1b" not in text


def test_minors_are_counted_until_verbose(repo):
    repo.apply(reply(focus="LEVEL: 3\nFINDING minor line=9: A small digression."))
    assert "+1 minor" in repo.run("grade", DRAFT).stdout
    assert "A small digression." not in repo.run("grade", DRAFT).stdout
    assert "A small digression." in repo.run("grade", DRAFT, "--verbose").stdout


def test_a_japanese_report_lines_up(repo):
    (repo.root / RUNBOOK).rename(repo.root / "runbooks/扉を開ける.md")
    text = repo.run("grade", "runbooks").stdout
    rows = [line for line in text.partition("スコア\n")[2].split("\n") if " runbook " in line]
    assert len(rows) == 9
    assert len({cell_len(row.partition(" runbook ")[0]) for row in rows}) == 1


def test_a_cause_that_many_documents_share_is_printed_once(repo):
    for number in range(6):
        repo.write(f"adr/002{number}-copy.md", repo.read(GAPS).replace("adr-0008", f"adr-002{number}"))
    text = repo.run("grade", "adr").stdout
    assert text.count('No "Consequences" section') == 1
    assert "missing-section in 7 documents" in text


def test_a_documents_text_cannot_steer_the_terminal(repo):
    repo.edit(GAPS, "is TBD.", "is TBD. \x1b]0;owned\x07 \u202e ##[error]x")
    text = repo.run("grade", GAPS).stdout
    assert "owned" in text
    assert not any(it in text for it in ("\x1b", "\x07", "\u202e", "##[error]"))


@pytest.mark.parametrize(
    ("path", "gate", "code"), [(GAPS, "needs-work", 1), (GAPS, "fail", 0), (GOOD, "needs-work", 0)]
)
def test_gates(repo, path, gate, code):
    assert repo.run("grade", path, "--fail-on", gate, "--quiet", exits=code).output == ""


def test_a_missing_path_is_wrong_usage(repo):
    result = repo.run("grade", "nowhere.md", exits=2)
    assert "nowhere.md" in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\nid: x\ntitle: [oops\n---\n# T\n", "front matter, line 3"),
        ("# 手順".encode("shift_jis"), "shift_jis"),
    ],
)
def test_a_broken_file_has_its_own_error_and_the_rest_are_graded(repo, content, cause):
    repo.write("adr/0011-broken.md", content)
    report = repo.json("grade", exits=3)
    assert len(report["documents"]) == 19
    (error,) = report["errors"]
    assert error["path"] == "adr/0011-broken.md"
    assert cause in error["message"]


def test_a_document_without_front_matter_is_graded(repo):
    repo.write("notes/plain.md", "# Notes\n\nThe limit is TODO.\n\nTODO: write this\n")
    document = repo.graded("notes/plain.md")
    assert document["id"] is None
    assert "placeholder" in {finding["rule"] for finding in document["findings"]}


def test_the_report_can_go_to_a_file(repo):
    assert repo.run("grade", GAPS, "--output", "out/report.txt").stdout == ""
    assert f"{GAPS}:29" in repo.read("out/report.txt")


def test_a_closed_pipe_is_quiet_and_the_gate_still_holds(repo):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "tehon", "grade", "--fail-on", "needs-work"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_version_help_and_completion(repo):
    assert repo.run("--version").stdout.startswith("tehon 0.")
    for command in ("grade", "plan", "apply", "list", "validate", "history", "strip", "explain", "dismiss"):
        assert f"  tehon {command}" in repo.run(command, "--help").stdout
    words = {"_TEHON_COMPLETE": "bash_complete", "COMP_WORDS": "tehon grade --random", "COMP_CWORD": "2"}
    completed = subprocess.run(
        [sys.executable, "-m", "tehon"], env=os.environ | words, capture_output=True, check=True
    )
    assert b"--random-reference" in completed.stdout


def test_since_gates_only_on_what_the_change_brought(repo):
    commit(repo.root)
    repo.edit(GAPS, "is TBD.", "is 40 requests.")
    document = repo.graded("--since", "HEAD", "--fail-on", "needs-work")
    assert [finding["new"] for finding in document["findings"]] == [False]
    assert [finding["rule"] for finding in document["fixed"]] == ["placeholder"]
    repo.edit(GAPS, "## Verification", "## Verification\n\nTODO: measure it")
    repo.run("grade", "--since", "HEAD", "--fail-on", "needs-work", exits=1)


def test_explain_init_and_dismiss(repo):
    text = repo.run("explain", GAPS).stdout
    assert all(it in text for it in ("adr, declared", "Consequences", "7 of 7", "Reference candidates: 7"))
    before = repo.json("grade")["documents"]
    repo.run("init")
    assert repo.json("grade")["documents"] == before
    assert "exists already" in repo.run("init", exits=2).stderr
    assert "2 findings match" in repo.run("dismiss", GAPS, "--reason", "Known", exits=2).stderr
    repo.run("dismiss", f"{GAPS}:29", "--reason", "The carriers decide it")
    repo.edit(GAPS, "## Context", "## Context\n\nOne more sentence on the booking API.")
    assert [finding["rule"] for finding in repo.graded(GAPS)["findings"]] == ["missing-section"]


def test_dismissing_a_judges_finding_gives_its_level_back(repo):
    line = repo.line("soon enough")
    repo.apply(reply(verifiability=f"LEVEL: 2\nFINDING major line={line}: No number."))
    repo.run("dismiss", f"{DRAFT}:{line}", "--reason", "Measured elsewhere")
    assert (repo.graded(DRAFT)["verdict"], repo.graded(DRAFT)["score"]) == ("pass", 100)


def test_the_hooks_command_on_a_first_commit_skips_what_is_excluded(repo):
    git(repo.root, "init")
    repo.write("tehon.toml", 'exclude = ["runbooks/"]\n')
    command = ("--force-exclude", "--since", "HEAD", "--fail-on", "needs-work")
    assert repo.graded(GAPS, RUNBOOK, *command, exits=1)["path"] == GAPS
    assert repo.json("grade", RUNBOOK, *command)["documents"] == []


def test_a_dismissal_that_cannot_be_locked_is_one_line(repo):
    (repo.root / ".tehon/locks/dismissals").mkdir(parents=True)
    assert "cannot be written" in repo.run("dismiss", f"{GAPS}:29", "--reason", "Known", exits=3).stderr


def test_a_rule_and_its_severity_may_be_in_any_case(repo):
    repo.write("tehon.toml", '[rules]\nMissing-Section = "Minor"\n')
    assert {it["severity"] for it in repo.graded(GAPS)["findings"] if it["rule"] == "missing-section"} == {
        "minor"
    }


@pytest.mark.parametrize(
    "link", ["[a](/d/sub/gone.md)", "[a](sub/gone)", "[[gid]]", "[a](sub/)", "[a](sub/gone.md#x)"]
)
def test_since_finds_each_kind_of_link_that_a_deletion_broke(repo, link):
    repo.write("d/sub/gone.md", "---\nid: gid\n---\n\n# Gone\n\n## x\n\nText.\n")
    repo.write("d/stays.md", f"---\nid: stays\n---\n\n# Stays\n\nSee {link}.\n")
    repo.write("d/other.md", "# Other\n\nIts [link](never.md) was always dead.\n")
    commit(repo.root)
    git(repo.root, "rm", "d/sub/gone.md")
    graded = repo.graded("--since", "HEAD")
    assert graded["path"] == "d/stays.md"
    assert [(it["rule"], it["new"]) for it in graded["findings"]] == [("dead-link", True)]


def test_since_takes_nothing_for_deleted_that_a_sparse_checkout_leaves_out(repo):
    repo.write("d/stays.md", f"# Stays\n\nSee [the decision](../{GAPS}).\n")
    commit(repo.root)
    git(repo.root, "sparse-checkout", "set", "d")
    assert not (repo.root / GAPS).exists()
    assert not repo.json("grade", "--since", "HEAD")["documents"]
