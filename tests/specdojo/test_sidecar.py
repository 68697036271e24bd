import codecs
import hashlib

import pytest
import yaml
from disk import read_document, real_corpus
from specdojo.made import BASE, PLAN, PLAN_TEXT, TIME, finding, grade, make_project, write

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.grades.grade import Correction, CriterionAnswer
from tehon.inline.save import save
from tehon.inline.strip import without_grade
from tehon.inline.write import with_grade
from tehon.specdojo.project import open_project
from tehon.specdojo.sidecar import read_sidecar, write_sidecar

RESULTS = f"{BASE}/execution/grade/results"
DOCUMENT = Document(PLAN, PLAN_TEXT)
OWNER = finding(10, "Name the <owner>.", viewpoint="vp-clear", severity="major")
ANSWERS = (CriterionAnswer("DC-001", "unsatisfied", "No owner."), CriterionAnswer("DC-002", "satisfied"))


@pytest.fixture
def project(tmp_path):
    make_project(tmp_path)
    return open_project(tmp_path, None)


def record(project, *findings, **more):
    return write_sidecar(project, DOCUMENT, grade(*findings, rubric=project.rubric_for(DOCUMENT), **more))


def load(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def test_the_result_has_specdojos_keys_in_its_order(project):
    path = record(project, OWNER, reference="shop:scope", corrections=(Correction("vp-clear", 4, 2),))
    assert path == project.root / RESULTS / "shop.plan.yaml"
    levels = {"vp-clear": 2, "vp-whole": 4, "vp-arc-document-structure": 4, "vp-qe-config-validity": 4}
    expected = {
        "version": 1,
        "document": "shop:plan",
        "path": PLAN,
        "target": "deliverable",
        "rubric": "shop-rubric",
        "reference": "shop:scope",
        "verdict": "needs-work",
        "score": 93,
        "graded_at": TIME,
        "graded_by": "ollama:small",
        "content_hash": hashlib.sha256(PLAN_TEXT.encode()).hexdigest(),
        "categories": {"quality": {"score": 75}, "architecture": {"score": 100}},
        "viewpoints": {name: {"level": level, "score": 25 * level} for name, level in levels.items()},
        "finding_counts": {"blocker": 0, "major": 1, "minor": 0, "note": 0},
        "findings": [
            {
                "id": "F001",
                "severity": "major",
                "rule": "vp-clear",
                "line": 3,
                "anchor": "Somebody orders the stock.",
                "message": "Name the ＜owner＞.",
            }
        ],
        "level_corrections": [{"viewpoint": "vp-clear", "original_level": 4, "corrected_level": 2}],
    }
    assert list(load(path).items()) == list(expected.items())


def test_one_defect_is_listed_under_each_of_its_viewpoints(project):
    twin = finding(10, OWNER.message, viewpoint="vp-whole")
    beside = finding(8, "Beside the grade.", rule="vague-word")
    listed = load(record(project, OWNER, twin, beside))["findings"]
    assert [(item["rule"], item["severity"]) for item in listed] == [
        ("vp-clear", "major"),
        ("vp-whole", "minor"),
    ]


def test_done_criteria_get_a_summary_and_a_file_of_details(project):
    result = load(record(project, done_criteria=ANSWERS))
    name = f"plan-{hashlib.sha256(PLAN.encode()).hexdigest()[:10]}-done-criteria.yaml"
    detail = load(project.root / BASE / "execution/grade/criteria" / name)
    assert result["done_criteria"] == {
        "satisfied": 1,
        "total": 2,
        "unsatisfied": {"DC-001": ["PO"]},
        "detail_ref": detail["id"],
    }
    assert detail["summary"] == {"satisfied": 1, "unsatisfied": 1, "total": 2}
    assert list(detail["criteria"][0]) == ["id", "text", "roles", "viewpoint", "status", "reason"]
    assert read_sidecar(project, DOCUMENT).judgement.done_criteria == ANSWERS


def test_an_identical_grade_changes_nothing(project):
    record(project, OWNER, done_criteria=ANSWERS)
    assert load(record(project, OWNER, done_criteria=ANSWERS, at="2030"))["graded_at"] == TIME
    assert load(record(project, done_criteria=ANSWERS, at="2030"))["graded_at"] == "2030"


def test_it_reads_back_and_outlives_respacing(project):
    assert read_sidecar(project, DOCUMENT) is None
    record(project, OWNER, finding(8, viewpoint="vp-arc-document-structure", rule="specdojo-structure"))
    stored = read_sidecar(project, Document(PLAN, PLAN_TEXT.replace("# Plan\n", "# Plan\n\n")))
    assert (stored.current, stored.problems, stored.verdict) == (True, (), "needs-work")
    assert stored.judgement.levels == {"vp-clear": 2, "vp-whole": 4}
    assert [(item.line, item.message) for item in stored.judgement.findings] == [(11, OWNER.message)]


def test_in_a_changed_text_a_finding_needs_its_anchor(project):
    record(project, OWNER, finding(14, "Which tea?", viewpoint="vp-whole"))
    stored = read_sidecar(project, Document(PLAN, PLAN_TEXT.replace("Somebody", "Aki,\nthe owner,")))
    assert (stored.current, stored.judgement.conditions.text_hash) == (False, "")
    assert [(item.line, item.quote) for item in stored.judgement.findings] == [(15, "| Tea | Monday |")]


def test_the_hash_is_of_the_file_with_its_mark_and_inline_grade(project):
    (project.root / PLAN).write_bytes(codecs.BOM_UTF8 + PLAN_TEXT.encode())
    save(project.root, DOCUMENT, with_grade(DOCUMENT, grade(OWNER), None), "utf-8")
    result = load(record(project, OWNER))
    assert result["content_hash"] == hashlib.sha256((project.root / PLAN).read_bytes()).hexdigest()
    (found,) = read_sidecar(project, read_document(project.root, PLAN)).judgement.findings
    assert found.quote == "Somebody orders the stock."


def test_a_document_edited_meanwhile_gets_no_result(project):
    write(project.root, PLAN, PLAN_TEXT + "\nMore.\n")
    with pytest.raises(FileError, match="edited during the run"):
        record(project)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("document: shop:plan", "document: shop:other", "should be `shop:plan`"),
        ("plans/plan.md", "plans/moved.md", f"should be `{PLAN}`"),
        ("target: deliverable", "target: kata", "should be `deliverable`"),
        ("major: 1", "major: 3", "major 3 counted, 1 found"),
    ],
)
def test_problems(project, old, new, problem):
    path = record(project, OWNER)
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    (found,) = read_sidecar(project, DOCUMENT).problems
    assert problem in found


@pytest.mark.parametrize("text", ["version: 2\n", "score: [", ""])
def test_a_damaged_or_newer_result_is_named_and_kept(project, text):
    path = write(project.root, f"{RESULTS}/shop.plan.yaml", text)
    for action in (lambda: read_sidecar(project, DOCUMENT), lambda: record(project)):
        with pytest.raises(FileError, match=r"shop\.plan\.yaml"):
            action()
    assert path.read_text() == text


def test_it_needs_specdojos_rubric_and_a_plain_id(project):
    with pytest.raises(FileError, match="grade_rubric"):
        write_sidecar(project, DOCUMENT, grade())
    odd = Document(PLAN, PLAN_TEXT.replace("shop:plan", "../../plan"))
    with pytest.raises(FileError, match=r"specdojo\.id"):
        write_sidecar(project, odd, grade(rubric=project.rubric_for(odd)))


def test_a_real_result(project):
    name = "specdojo.opr-support-sample.yaml"
    write(
        project.root, f"{RESULTS}/{name}", (real_corpus("specdojo-graded") / name).read_text(encoding="utf-8")
    )
    text = without_grade(read_document(real_corpus("specdojo-graded"), "opr-support-sample.md"))
    stored = read_sidecar(project, Document("docs/ja/specdojo/samples/opr-support-sample.md", text))
    assert (stored.score, stored.judgement.conditions.reference) == (57, "specdojo:prj-overview-sample")
    assert (stored.current, stored.problems, len(stored.judgement.findings)) == (True, (), 24)
    assert "opr-incident" in stored.judgement.findings[0].quote
