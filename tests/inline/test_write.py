import tomllib

import pytest
import yaml
from specdojo.made import PLAN, PLAN_TEXT, finding, grade, make_project

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.grades.arithmetic import compute_grade
from tehon.grades.grade import CriterionAnswer
from tehon.inline.read import read_inline
from tehon.inline.strip import without_grade
from tehon.inline.write import with_grade
from tehon.rubrics.load import built_in
from tehon.specdojo.project import open_project

FRONT = "---\nspecdojo:\n  id: a\n---\n\n"


def written(text, *findings, path="a.md", **more):
    return with_grade(Document(path, text), grade(*findings, **more), None)


def body(text):
    return text.split("\n---\n", 1)[1]


def test_a_specdojo_document_gets_specdojos_record(tmp_path):
    make_project(tmp_path)
    project, document = open_project(tmp_path, None), Document(PLAN, PLAN_TEXT)
    answers = (CriterionAnswer("DC-001", "unsatisfied", "No owner."), CriterionAnswer("DC-002", "satisfied"))
    given = grade(
        finding(14, "Replace <term> --> now.", viewpoint="vp-clear"),
        finding(10, "Stands beside the grade.", rule="vague-word", viewpoint="verifiability"),
        rubric=project.rubric_for(document),
        reference="shop:scope",
        done_criteria=answers,
    )
    text = with_grade(document, given, "deliverable", project.done_criteria(PLAN))
    stated = yaml.safe_load(text.split("---\n")[1])["specdojo"]["grade"]["content_hash"]
    assert text == PLAN_TEXT.replace(
        "draft\n",
        f"""draft
  grade:
    rubric: shop-rubric
    reference: shop:scope
    target: deliverable
    verdict: pass
    score: 96
    graded_at: "2027-01-02T03:04:05.678Z"
    graded_by: ollama:small
    content_hash: {stated} # text_hash: {document.text_hash}
    categories:
      quality: {{ score: 88 }}
      architecture: {{ score: 100 }}
    viewpoints:
      vp-clear: {{ level: 3, score: 75 }}
      vp-whole: {{ level: 4, score: 100 }}
      vp-arc-document-structure: {{ level: 4, score: 100 }}
      vp-qe-config-validity: {{ level: 4, score: 100 }}
    findings: {{ blocker: 0, major: 0, minor: 1, note: 0 }}
    done_criteria:
      satisfied: 1
      total: 2
      unsatisfied:
        DC-001: [PO]
""",
    ).replace(
        "| Item",
        "<!-- specdojo:finding id=F001 severity=minor rule=vp-clear line=7 "
        "Replace ＜term＞ —＞ now. -->\n\n| Item",
    )
    stored = read_inline(Document(PLAN, text), "deliverable")
    assert stored.problems == ()
    assert [answer.status for answer in stored.judgement.done_criteria] == ["unsatisfied", "satisfied"]
    assert "graded as a deliverable" in read_inline(Document(PLAN, text), "kata").problems[0]


def test_a_judges_finding_outlives_the_rule_that_it_was_folded_into(tmp_path):
    make_project(tmp_path)
    document = Document(PLAN, PLAN_TEXT)
    given = grade(
        finding(10, "Somebody is vague.", rule="vague-word", viewpoint="verifiability"),
        finding(10, "Somebody is vague here.", viewpoint="vp-clear"),
        rubric=open_project(tmp_path, None).rubric_for(document),
    )
    assert len(given.findings) == 1
    assert "rule=vp-clear line=3 Somebody is vague here." in with_grade(document, given, None)


@pytest.mark.parametrize(
    ("above", "block", "line"),
    [
        ("# T\n\n", "- a\n  - b\n\n  - c\n", 6),
        ("# T\n\n", "<!-- prettier-ignore -->\n| a |\n| - |\n| 1 |\n", 6),
        ("# T\n\n", "```\na\n\nb\n```\n", 6),
        ("# T\n\n", "$$\na\n\nb\n$$\n", 6),
    ],
)
def test_the_comment_goes_above_the_whole_block(above, block, line):
    comment = f"<!-- specdojo:finding id=F001 severity=minor rule=readability line={line} M -->"
    assert body(written(FRONT + above + block, finding(5 + line, "M"))) == f"\n{above}{comment}\n\n{block}"


@pytest.mark.parametrize("code", ["export const a = {\n\n  b: 1,\n}\n", '<Tab a="1"\n\n  b="2" />\n'])
def test_mdx_has_its_own_comments_and_keeps_its_javascript_whole(code):
    text = written(f"# T\n\n{code}", finding(5, "Ends */} here"), path="a.mdx")
    comment = "{/* tehon:finding id=F001 severity=minor rule=readability line=5 Ends *／} here */}"
    assert body(text) == f"\n# T\n\n{comment}\n\n{code}"


def test_a_long_comment_waives_the_line_limit_for_itself():
    waiver = "<!-- markdownlint-disable-next-line MD013 -->\n<!-- tehon:finding"
    assert waiver in written("# T\n", finding(1, "word " * 9))
    assert waiver not in written("# T\n", finding(1, "Hm."))


def test_toml_front_matter_gets_a_table():
    text = written('+++\ntitle = "T"\n+++\n# T\n', finding(4), judge='a "b"', reference="docs/b.md")
    record = tomllib.loads(text.split("+++\n")[1])["tehon"]["grade"]
    assert (record["graded_by"], record["reference"]) == ('a "b"', "docs/b.md")
    assert record["viewpoints"]["readability"] == {"level": 3, "score": 75}


@pytest.mark.parametrize("judge", ["no", "1e5", "a: b # c", "x\n---\ny", "評価者\u2028", "'"])
def test_any_judges_name_stays_text(judge):
    assert (
        yaml.safe_load(written("# T\n", judge=judge)[4:].split("\n---\n")[0])["tehon"]["grade"]["graded_by"]
        == judge
    )


def test_a_reference_without_an_id_is_absent_from_specdojos_record():
    assert "reference" not in written(FRONT, reference="docs/B.md")


def test_new_lines_end_as_the_others_do():
    text = written("# T\r\n\r\nText", finding(3))
    assert "\n" not in text.replace("\r\n", "")
    assert text.endswith("\r\nText")


@pytest.mark.parametrize("front", ["tehon: yes", "tehon: {}", "specdojo:\n  grade: A"])
def test_a_key_in_the_way_is_refused(front):
    with pytest.raises(FileError, match="without being altered"):
        written(f"---\n{front}\n---\n# T\n")


def test_an_incomplete_grade_is_refused():
    with pytest.raises(FileError, match="incomplete"):
        with_grade(Document("a.md", "# T\n"), compute_grade(built_in("en"), []), None)


def test_keys_added_to_front_matter_that_tehon_made_survive_stripping():
    text = written("# T\n", finding(1)).replace("---\ntehon:", "---\ntitle: T\ntehon:")
    assert without_grade(Document("a.md", text)) == "---\ntitle: T\n---\n\n# T\n"
