"""The built-in rubric, a project's own, and the arithmetic."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repository import DRAFT, GAPS, VIEWPOINTS, reply

import tehon
from tehon.findings import SEVERITIES, Finding
from tehon.grades.arithmetic import compute_grade
from tehon.grades.grade import Conditions, Judgement
from tehon.rubrics.load import built_in


def test_both_languages_ask_the_same_concrete_questions():
    english, japanese = built_in("en"), built_in("ja")
    assert (
        english.weights
        == japanese.weights
        == {"quality": 35, "usability": 25, "architecture": 20, "consistency": 20}
    )
    assert [it.id for it in english.viewpoints] == VIEWPOINTS
    for ours, theirs in zip(english.viewpoints, japanese.viewpoints, strict=True):
        assert (ours.id, ours.category, len(ours.checks)) == (theirs.id, theirs.category, len(theirs.checks))
        assert all(it.passing and it.failing and it.level_4 != it.level_3 for it in (ours, theirs))


def test_halves_round_up(repo):
    document = repo.apply(reply(focus="LEVEL: 1\nFINDING major line=8: Two subjects."))
    assert (document["categories"]["architecture"], document["score"]) == (63, 93)


def test_a_low_total_needs_work_without_a_major(repo):
    blocks = {name: f"LEVEL: 2\nFINDING minor line=8: Weak {name}." for name in VIEWPOINTS}
    document = repo.apply(reply(**blocks))
    assert (document["score"], document["verdict"]) == (50, "needs-work")


def test_a_projects_rubric_may_replace_the_built_in_one(repo):
    repo.write("tehon.toml", 'rubric = "r.yaml"\n')
    own = "id: ours\nweights: {safety: 1}\nviewpoints:\n"
    own += "- {id: undo, category: safety, title: Undo, checks: [Is it there]}\n"
    repo.write("r.yaml", ("\ufeff" + own).replace("\n", "\r\n"))
    assert repo.plan()[0]["viewpoints"] == ["undo"]
    assert repo.apply(reply(["undo"], undo="LEVEL: 3\nFINDING minor: None."))["score"] == 75
    assert repo.apply(reply(["undo"]), path=GAPS)["verdict"] == "needs-work"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id: x\nextends: tehon\npas_score: 80\n", "Did you mean `pass_score`"),
        ("id: x\nextends: tehon\ndisabled: [fokus]\n", "Did you mean `focus`"),
        ("id: x\nviewpoints: [{id: a, category: b, title: c, checks: [d]}]\n", "has no weight"),
        ("id: x\n", "no viewpoint"),
        ("id: [x\n", "r.yaml: line 1"),
    ],
)
def test_a_faulty_rubric_is_wrong_configuration(repo, text, cause):
    repo.write("tehon.toml", 'rubric = "r.yaml"\n')
    repo.write("r.yaml", text)
    assert cause in repo.run("grade", DRAFT, exits=2).stderr


def test_a_rubric_outside_the_root_is_not_read(repo):
    repo.write("../r.yaml", "id: x\nextends: tehon\n")
    repo.write("tehon.toml", 'rubric = "../r.yaml"\n')
    assert "outside the root" in repo.run("grade", DRAFT, exits=2).stderr


FINDINGS = st.builds(
    Finding,
    rule=st.just("placeholder"),
    viewpoint=st.sampled_from(VIEWPOINTS),
    severity=st.sampled_from(SEVERITIES),
    line=st.integers(1, 3),
    quote=st.just("q"),
    message=st.just("m"),
)


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(VIEWPOINTS), st.integers(0, 4)), st.lists(FINDINGS, max_size=6), FINDINGS
)
def test_nothing_passes_unread_and_no_score_tops_its_ceiling(levels, found, another):
    def grade(levels, found):
        conditions = Conditions(text_hash="", rubric="", rubric_hash="", judge="")
        return compute_grade(
            built_in("en"), found, Judgement(conditions=conditions, graded_at="", levels=levels)
        )

    partial, complete = grade(levels, found), grade(dict.fromkeys(VIEWPOINTS, 3) | levels, found)
    assert (partial.score is None) == (len(levels) < 9)
    assert partial.verdict != "pass" or partial.score is not None
    assert complete.score <= partial.ceiling <= 100
    assert grade(levels, [*found, another]).ceiling <= partial.ceiling
    assert (complete.verdict == "fail") == any(finding.severity == "blocker" for finding in found)


def test_the_configured_encoding_is_the_rubrics_too(repo):
    repo.write("tehon.toml", 'rubric = "r.yaml"\nencoding = "shift_jis"\n')
    repo.write("r.yaml", "id: ours\nextends: tehon\nlevels: {4: 申し分ない}\n".encode("shift_jis"))
    assert "申し分ない" in repo.plan()[1]


def test_numbers_and_spaces_may_be_full_width(repo):
    repo.write("tehon.toml", 'rubric　=　"r.yaml"\n')
    repo.write("r.yaml", "id:　ours\nextends: tehon\npass_score:　８０\nweights: {quality: ５０}\n")
    rubric = tehon.grade(DRAFT).documents[0].rubric
    assert (rubric.id, rubric.pass_score, rubric.weights["quality"]) == ("ours", 80, 50)
