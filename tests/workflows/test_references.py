"""Choosing and recording the reference."""

from collections import Counter
from random import Random

import pytest
from repository import DRAFT, GOOD, RUNBOOK, Agent, reply

import tehon

ACCEPTED = {f"adr-000{number}" for number in range(1, 8)}


def draws(path, count, **options):
    rng = Random(0)
    reports = (
        tehon.grade(path, references=tehon.References(random=True, rng=rng, **options)) for _ in range(count)
    )
    return Counter(report.documents[0].reference for report in reports)


def test_draws_are_even_and_never_a_draft_another_kind_or_the_target(repo):
    drawn = draws(GOOD, 120)
    assert drawn.keys() == ACCEPTED - {"adr-0003"}
    assert max(drawn.values()) < 35


def test_each_run_draws_anew_unless_seeded(repo):
    def references(*arguments):
        return [it["reference"] for it in repo.json("grade", "--random-reference", *arguments)["documents"]]

    assert references() != references()
    assert references("--seed", 7) == references("--seed", 7) != references("--seed", 8)
    assert repo.graded(DRAFT, "--random-reference", "--seed", 7)["reference"] == references("--seed", 7)[9]


def test_pinning_and_drawing_exclude_each_other(repo):
    repo.run("grade", "--reference", GOOD, "--random-reference", exits=2)


def test_with_no_candidate_it_warns_and_goes_on(repo):
    repo.write("policy/only.md", "---\ntype: policy\nstatus: ready\n---\n# Keys\n\nRotate them yearly.\n")
    assert "no other good document" in repo.run("grade", "policy", "--random-reference").stderr
    assert "reference" not in repo.graded("policy", "--random-reference")


@pytest.mark.parametrize("name", [DRAFT, "adr-0010"])
def test_a_pinned_reference_of_any_status_applies_to_the_others_of_its_kind(repo, name):
    report = repo.json("grade", "--reference", name)
    given = {it["path"] for it in report["documents"] if it.get("reference") == "adr-0010"}
    assert given == {it["path"] for it in report["documents"] if it["kind"] == "adr"} - {DRAFT}
    assert any("another kind" in warning for warning in report["warnings"])


@pytest.mark.parametrize(
    ("path", "name"), [(RUNBOOK, GOOD), (GOOD, GOOD), (GOOD, "adr-0099"), (GOOD, "../x.md")]
)
def test_a_pinned_reference_that_fits_nothing_is_wrong_usage(repo, path, name):
    repo.write("../x.md", "# Outside\n")
    repo.run("grade", path, "--reference", name, exits=2)


def test_across_inferred_kinds_it_applies_with_a_warning(repo):
    repo.write("notes/a.md", "# A\n\n## Aim\n\nTo say one thing.\n")
    repo.write("guides/b.md", "# B\n\n## Steps\n\nDo the other.\n")
    report = repo.json("grade", "notes/a.md", "--reference", "guides/b.md")
    assert report["documents"][0]["reference"] == "guides/b.md"
    assert "seems to be of another kind" in report["warnings"][0]


def test_ready_does_not_mean_good(repo, config):
    config.write_text('[judges.strong]\njudge = "folder:plans"\ntrusted = true\n')
    repo.edit(GOOD, "## Decision", "## Decision\n\nTODO: decide")
    paths = sorted(path.relative_to(repo.root).as_posix() for path in repo.root.glob("adr/*.md"))
    major = reply(focus="LEVEL: 2\nFINDING major line=8: Two subjects.")
    repo.apply(major, path=paths[0], by="strong")
    repo.apply(major, path=paths[1], by="weak")
    assert draws(DRAFT, 50).keys() == ACCEPTED - {"adr-0003", "adr-0001"}
    repo.edit(paths[0], "## Context", "## Context\n\nThis sentence is newer than the grade.")
    assert "adr-0001" in draws(DRAFT, 50)


def test_the_verified_pool_holds_only_what_a_trusted_judge_passed(repo, config):
    config.write_text('[judges.strong]\njudge = "folder:plans"\ntrusted = true\n')
    repo.apply(reply(), path=GOOD, by="weak")
    assert draws(DRAFT, 1, pool="verified").keys() == {None}
    repo.apply(reply(), path=GOOD, by="strong")
    assert draws(DRAFT, 8, pool="verified").keys() == {"adr-0003"}


def test_with_no_judge_a_reference_yields_only_notes(repo):
    path = "adr/0009-add-chilled-compartments.md"
    without, compared = repo.graded(path), repo.graded(path, "--reference", GOOD)
    added = [finding for finding in compared["findings"] if finding not in without["findings"]]
    assert {finding["severity"] for finding in added} == {"note"}
    assert any("has a table" in finding["message"] for finding in added)
    assert compared["ceiling"] == without["ceiling"]


def test_the_record_names_the_reference_or_has_no_key(repo):
    tehon.grade(DRAFT, judge=Agent())
    assert not any("reference" in key for key in repo.records()[0]["judgement"]["conditions"])
    tehon.grade(DRAFT, judge=Agent(), references=tehon.References(pinned=GOOD))
    conditions = repo.records()[0]["judgement"]["conditions"]
    assert (conditions["reference"], conditions["reference_view"]) == ("adr-0003", "full")
    assert all(conditions[key] for key in ("reference_hash", "text_hash", "rubric_hash", "judge_hash"))


def test_a_moved_reference_with_no_id_is_found_by_its_text(repo):
    repo.edit(GOOD, "id: adr-0003\n", "")
    assert repo.apply(reply(), "--reference", GOOD)["reference"] == GOOD
    (repo.root / GOOD).rename(repo.root / "adr/0003-codes.md")
    repo.run("validate")
    assert repo.graded(DRAFT)["reference"] == "adr/0003-codes.md"
    (repo.root / "adr/0003-codes.md").unlink()
    assert "no longer resolves" in repo.run("validate", exits=1).stdout
