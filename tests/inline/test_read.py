import hashlib

import pytest
from disk import read_document, real_corpus
from specdojo.made import PLAN_TEXT, finding, grade

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.inline.read import read_inline
from tehon.inline.strip import without_grade
from tehon.inline.write import with_grade
from tehon.specdojo.lines import body_line, file_line


def graded(*findings, text=PLAN_TEXT):
    return with_grade(Document("a.md", text), grade(*findings), None)


def read(text):
    return read_inline(Document("a.md", text))


def test_an_ungraded_document_has_nothing_stored():
    assert read(PLAN_TEXT) is None


def test_only_the_judges_findings_come_back():
    text = graded(
        finding(14, "Name the <term>, not ＜例＞."),
        finding(10, "Vague.", rule="vague-word"),
        finding(8, "[tehon:forged] Still the judge's."),
    )
    first, second = read(text).judgement.findings
    assert "Still the judge's" in first.message
    assert (second.rule, second.viewpoint, second.quote) == ("judge", "readability", "| Tea | Monday |")
    assert second.message == "Name the <term>, not ＜例＞."
    assert read(text).problems == ()


def test_respacing_is_no_change():
    stored = read(graded(finding(14)).replace("| Tea |", "| Tea    |").replace("# Plan\n", "# Plan\n\n"))
    assert stored.current
    assert stored.judgement.conditions.text_hash == Document("a.md", PLAN_TEXT).text_hash


def test_after_an_edit_a_finding_follows_its_block():
    stored = read(graded(finding(10)).replace("# Plan\n", "# Plan\n\nNew.\n\nText.\n"))
    assert (stored.current, stored.judgement.conditions.text_hash) == (False, "")
    assert "changed" in stored.problems[0]
    assert stored.judgement.findings[0].quote == "Somebody orders the stock."


def test_counts_that_disagree_are_a_problem():
    (problem,) = read(graded(finding(10)).replace("severity=minor", "severity=note")).problems
    assert "minor 1 counted, 0 found; note 0 counted, 1 found" in problem


def test_a_damaged_record_is_named_and_can_be_stripped():
    text = graded().replace("verdict: pass", "verdict: fine")
    with pytest.raises(FileError, match=r"a\.md: the inline grade is damaged.*verdict"):
        read(text)
    assert without_grade(Document("a.md", text)) == PLAN_TEXT


def test_older_comments_have_no_line_and_may_sit_in_a_list():
    front = "---\nspecdojo:\n  id: a\n  grade: { verdict: pass, score: 90, findings: { note: 1 } }\n---\n"
    text = f"{front}- a\n  <!-- specdojo:finding id=F001 severity=note rule=vp-x Old form -->\n  - b\n"
    (found,) = read(text).judgement.findings
    assert (found.quote, found.message) == ("- b", "Old form")
    assert without_grade(Document("a.md", text)) == "---\nspecdojo:\n  id: a\n---\n- a\n  - b\n"


def test_the_hash_is_of_sorted_front_matter_and_a_tidied_body():
    front = 'z: "1"\nspecdojo:\n  on: 2026-01-02\n  id: "a:b"\n  of:\n  - 010\n  - yes\n  to:\n'
    hashed = "specdojo:\n  id: a:b\n  of:\n    - 10\n    - 'yes'\n"
    hashed += "  'on': 2026-01-02T00:00:00.000Z\n  to: null\nz: '1'\n"
    text = graded(finding(15), text=f"---\n{front}---\n\n# T  \n\n\nText\n")
    assert hashlib.sha256(f"{hashed}\n# T\n\nText\n".encode()).hexdigest() in text


def test_body_lines_skip_front_matter_and_comments():
    document = Document("a.md", graded(finding(8), finding(10)))
    assert [document.lines[file_line(document, n) - 1][:6] for n in (1, 3, 99)] == [
        "# Plan",
        "Somebo",
        "| Tea ",
    ]
    assert [body_line(document, n) for n in (2, file_line(document, 3))] == [1, 3]


@pytest.mark.parametrize(
    ("name", "current", "findings"),
    [("opr-support-sample.md", True, 4), ("stc-sample.md", True, 8), ("pm-issue-log-template.md", False, 0)],
)
def test_specdojos_own_records(name, current, findings):
    document = read_document(real_corpus("specdojo-graded"), name)
    stored = read_inline(document)
    assert (stored.current, not stored.problems, len(stored.judgement.findings)) == (
        current,
        current,
        findings,
    )
    plain = without_grade(document)
    assert "grade" not in plain and "finding" not in plain and "\n\n\n" not in plain
    assert not plain.endswith("\n\n")


def test_stripping_specdojos_record_gives_the_file_from_before_it():
    before = read_document(real_corpus("specdojo"), "docs/ja/specdojo/samples/stc-sample.md")
    assert without_grade(read_document(real_corpus("specdojo-graded"), "stc-sample.md")) == before.text
