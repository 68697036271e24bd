"""Stored grades: carry-over, inline grades, list, validate and history."""

import json
import os
import shutil

import pytest
from disk import link
from repository import DRAFT, GAPS, GOOD, RUNBOOK, VIEWPOINTS, judged_findings, reply


def blocker(repo):
    return reply(consistency=f"LEVEL: 0\nFINDING blocker line={repo.line('96 hours')}: The deadline differs.")


def severities(document):
    return [finding["severity"] for finding in judged_findings(document)]


def test_earlier_findings_go_into_the_next_plan_without_scores(repo):
    score = repo.apply(blocker(repo).replace("LEVEL: 4", "LEVEL: 3\nFINDING minor: Weak.", 1))["score"]
    text = repo.plan()[1]
    assert "E2 blocker, consistency" in text
    assert "The deadline differs." in text
    assert f" {score}" not in text
    assert "Earlier findings" not in repo.plan("--fresh")[1]


def test_a_blocker_that_comes_back_reworded_as_minor_is_still_a_blocker(repo):
    repo.apply(blocker(repo))
    document = repo.apply(
        reply(consistency=f"LEVEL: 3\nFINDING minor line={repo.line('96 hours')}: Hours vary.")
    )
    assert (document["verdict"], severities(document), document["levels"]["consistency"]) == (
        "fail",
        ["blocker"],
        0,
    )


def test_an_unrepeated_finding_stays_until_its_section_changes(repo):
    repo.apply(blocker(repo))
    repo.edit(DRAFT, "## Context\n", "## Context\n\nA new first sentence.\n")
    (finding,) = judged_findings(repo.apply(reply()))
    assert finding["line"] == repo.line("96 hours")
    repo.edit(DRAFT, "96 hours", "72 hours")
    assert repo.apply(reply())["verdict"] == "pass"


def test_on_unchanged_text_only_a_trusted_judge_resolves(repo, config):
    config.write_text('[judges.strong]\njudge = "folder:plans"\ntrusted = true\n')
    resolving = reply(consistency="LEVEL: 4\nRESOLVED E1")
    repo.apply(blocker(repo))
    assert repo.apply(resolving)["verdict"] == "fail"
    assert repo.apply(resolving, "--fresh", "--dry-run")["verdict"] == "pass"
    assert repo.apply(resolving, "--dry-run", by="strong")["verdict"] == "pass"
    repo.edit(DRAFT, "## Context\n", "## Context\n\nThe 96 is for holidays.\n")
    assert repo.apply(resolving)["verdict"] == "pass"


def test_a_stored_grade_shows_while_text_and_rubric_match(repo):
    repo.apply(reply())
    repo.write(
        DRAFT, repo.read(DRAFT).replace("\n\n", "\n\n\n").replace(" | ", "   |   ").replace("\n", "\r\n")
    )
    assert (repo.graded(DRAFT)["verdict"], repo.graded(DRAFT)["stale"]) == ("pass", False)
    assert repo.run("list", DRAFT, "--changed-only").stdout == ""
    repo.write("tehon.toml", 'rubric = "r.yaml"\n')
    repo.write("r.yaml", "id: ours\nextends: tehon\npass_score: 90\n")
    assert (repo.graded(DRAFT)["verdict"], repo.graded(DRAFT)["stale"]) == ("unjudged", True)
    assert repo.run("list", "--rubric-outdated").stdout == f"{DRAFT}\n"
    repo.write("tehon.toml", "")
    repo.edit(DRAFT, "96 hours", "97 hours")
    assert (repo.graded(DRAFT)["score"], repo.graded(DRAFT)["stale"]) == (None, True)
    assert "stale" in repo.run("validate", exits=1).stdout


def test_an_incomplete_grade_never_replaces_a_complete_one(repo):
    incomplete = reply(focus="LEVEL: 2\nFINDING major: x\nQUOTE: not in the text")
    repo.apply(incomplete, exits=3)
    assert repo.run("list", "--incomplete").stdout == f"{DRAFT}\n"
    repo.apply(reply())
    before = repo.records()
    repo.apply(incomplete, exits=3)
    assert repo.records() == before


@pytest.mark.parametrize("planned", [True, False])
def test_the_loop_with_inline_grades(repo, planned):
    original = (repo.root / DRAFT).read_bytes()
    if planned:
        repo.plan("--reference", GOOD)
    text = blocker(repo)
    (finding,) = judged_findings(repo.apply(text, "--inline", "--reference", GOOD))
    graded, records = repo.read(DRAFT), repo.records()
    assert finding["line"] == repo.line("96 hours")
    assert "reference: adr-0003" in graded
    repo.run("validate")
    repo.apply(text, "--inline", "--reference", GOOD)
    repo.run("grade", "--inline")
    assert (repo.read(DRAFT), repo.records()) == (graded, records)
    assert repo.run("strip").stdout == f"{DRAFT}\n"
    assert (repo.root / DRAFT).read_bytes() == original
    assert judged_findings(repo.graded(DRAFT))[0]["line"] == repo.line("96 hours")


def test_an_inline_grade_alone_still_carries_its_findings(repo):
    repo.write("tehon.toml", "inline = true\n")
    repo.apply(blocker(repo))
    shutil.rmtree(repo.root / ".tehon")
    assert "The deadline differs." in repo.plan()[1]
    assert repo.run("list", "--verdict", "fail").stdout == f"{DRAFT}\n"
    repo.write(DRAFT, "".join(it for it in repo.read(DRAFT).splitlines(True) if "tehon:finding" not in it))
    assert "comments" in repo.run("validate", exits=1).stdout


def test_list_filters(repo):
    repo.apply(reply(), path=GOOD)
    repo.apply(reply(focus="LEVEL: 3\nFINDING minor line=8: Long."), path=RUNBOOK)
    repo.apply(blocker(repo))

    def listed(*filters):
        return repo.run("list", *filters).stdout.split()

    assert listed("--verdict", "pass") == [GOOD, RUNBOOK]
    assert listed("--min-score", 99) == listed("--max-findings", 0) == [GOOD]
    assert listed("--verdict", "pass", "--path", "runbooks") == [RUNBOOK]
    assert len(listed("--ungraded")) == len(listed("--changed-only")) == 16
    assert len(listed("--limit", 4)) == 4
    assert sorted(path for shard in ("1/3", "2/3", "3/3") for path in listed("--shard", shard)) == listed()


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("edited", [True, False])
def test_moving_a_document_loses_nothing(repo, has_id, edited):
    if not has_id:
        repo.edit(DRAFT, "id: adr-0010\n", "")
    repo.apply(blocker(repo))
    moved = "adr/0042-returns.md"
    (repo.root / DRAFT).rename(repo.root / moved)
    if edited:
        repo.edit(moved, "## Context\n", "## Context\n\nA new first sentence.\n")
    assert severities(repo.apply(reply(), path=moved, by="other")) == ["blocker"]
    assert [record["path"] for record in repo.records()] == [moved]
    assert len(repo.json("history", moved)["steps"]) == 2


def test_a_copy_with_the_same_id_has_its_own_record(repo):
    repo.apply(blocker(repo))
    repo.write("adr/0000-copy.md", repo.read(DRAFT))
    assert repo.graded("adr/0000-copy.md")["judge"] is None
    repo.apply(reply(), path="adr/0000-copy.md")
    assert (severities(repo.graded(DRAFT)), severities(repo.graded("adr/0000-copy.md"))) == (["blocker"], [])


@pytest.mark.parametrize(("content", "cause"), [("<<<<<<< ours\n", "damaged"), ('{"version": 2}', "newer")])
def test_a_damaged_or_newer_record_is_named_and_never_overwritten(repo, content, cause):
    repo.apply(reply())
    (file,) = repo.root.glob(".tehon/grades/*")
    file.write_text(content)
    for report in (repo.apply(reply(), exits=3), repo.json("grade", exits=3)):
        assert file.name in report["errors"][0]["path"]
        assert cause in report["errors"][0]["message"]
    assert cause in repo.run("validate", exits=1).stdout
    assert file.read_text() == content


def test_a_record_of_format_1_opens(repo):
    repo.write("a.md", "---\nid: a\n---\n\n# Keys\n\nRotate them often.\n")
    conditions = {"text_hash": "39cd3dd47752a96c", "rubric": "tehon-1", "rubric_hash": "0", "judge": "agent"}
    finding = {"rule": "judge", "viewpoint": "focus", "severity": "major", "line": 7, "quote": "often"}
    judgement = {
        "conditions": conditions,
        "graded_at": "2027-01-02T03:04:05.678Z",
        "levels": dict.fromkeys(VIEWPOINTS, 4) | {"focus": 2},
        "findings": [finding | {"message": "How often?", "anchor": "3645832af50718ce:5"}],
    }
    record = {"version": 1, "document": "a", "path": "a.md", "verdict": "needs-work", "score": 95}
    repo.write(".tehon/grades/a-ca978112ca.json", json.dumps(record | {"judgement": judgement}))
    assert repo.json("history", "a.md")["steps"][0]["entry"]["score"] == 95
    assert "the rubric has changed" in repo.run("validate", exits=1).stdout
    assert severities(repo.apply(reply(), path="a.md")) == ["major"]


def test_history_does_not_blame_the_document_for_a_new_reference(repo):
    repo.apply(reply())
    repo.apply(blocker(repo), "--reference", GOOD)
    repo.edit(DRAFT, "96 hours", "72 hours")
    repo.apply(reply(), "--reference", GOOD)
    repo.apply(reply(), "--reference", GOOD, by="other")
    steps = repo.json("history", DRAFT)["steps"]
    assert [(it["changed"], it["shift"]) for it in steps[1:]] == [
        (["reference"], None),
        (["text"], 10),
        (["judge"], None),
    ]
    assert "not comparable: the reference changed, and the text did not" in repo.run("history", DRAFT).stdout
    assert "no stored grade" in repo.run("history", GAPS).stdout


def test_history_is_bounded(repo):
    for number in range(24):
        repo.apply(reply(), by=f"judge-{number}")
    judges = [step["entry"]["conditions"]["judge"] for step in repo.json("history", DRAFT)["steps"]]
    assert judges == [f"judge-{number}" for number in range(4, 24)]


def test_nothing_is_written_through_a_state_folder_that_leaves_the_root(repo, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    link(repo.root / ".tehon", tmp_path / "elsewhere")
    assert (
        "outside the root"
        in repo.run("apply", DRAFT, "--analysis-from", "-", "--by", "a", input=reply(), exits=3).stderr
    )
    assert list((tmp_path / "elsewhere").iterdir()) == []


@pytest.mark.parametrize("same", ["title", "text", "id"])
@pytest.mark.parametrize("hidden_by", ["exclude", "a typo"])
def test_the_record_of_a_document_out_of_sight_is_not_taken_over(repo, same, hidden_by):
    front = "---\nid: setup\n---\n\n" if same == "id" else ""
    text = f"{front}# Setup\n\nInstall the agent.\n"
    repo.write("a/setup.md", text)
    repo.apply(reply(), path="a/setup.md")
    if hidden_by == "exclude":
        repo.write("tehon.toml", 'exclude = ["a/"]\n')
        assert "is gone" not in repo.run("validate").stderr
    else:
        repo.write("a/setup.md", f"---\nid: [\n---\n{text}")
    repo.write("b/setup.md", text if same == "text" else text.replace("agent", "server"))
    graded = repo.graded("b/setup.md")
    assert graded["score"] is None and not graded["stale"]
    repo.apply(reply(), path="b/setup.md")
    assert sorted(it["path"] for it in repo.records()) == ["a/setup.md", "b/setup.md"]


def test_a_grade_is_stored_whatever_has_become_of_the_cache(repo):
    repo.write(".tehon/cache", "a file")
    repo.apply(reply())
    assert len(repo.records()) == 1


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="only root can give a file away")
def test_inline_keeps_the_owner(repo):
    os.chown(repo.root / DRAFT, 1234, 1235)
    repo.apply(reply(), "--inline")
    status = (repo.root / DRAFT).stat()
    assert "tehon:" in repo.read(DRAFT) and (status.st_uid, status.st_gid) == (1234, 1235)


def test_inline_passes_over_a_template_whose_front_matter_is_still_to_be_filled(repo):
    text = "---\ntitle: {{ x }}: y\n---\n\n# Title\n\nDescribe it.\n"
    repo.write("adr/template.md", text)
    assert repo.apply(reply(), "--inline", path="adr/template.md")["score"] == 100
    assert repo.read("adr/template.md") == text


def test_a_moved_document_keeps_its_grade_though_a_link_stays_behind(repo):
    repo.apply(reply())
    (repo.root / DRAFT).rename(repo.root / "adr/0010-moved.md")
    link(repo.root / DRAFT, "0010-moved.md")
    assert repo.graded("adr/0010-moved.md")["score"] == 100
