import re
from random import Random

import pyromark
import pytest
from disk import EXAMPLES, read_document
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tehon.calibration.matching import false_alarms, found
from tehon.calibration.seeding import CONTROLS, DEFECTS, seed
from tehon.calibration.statistics import difference, rate
from tehon.documents.document import Document
from tehon.findings import JUDGE, Finding

ENGLISH = read_document(EXAMPLES, "adr/0002-connect-controllers-over-mqtt.md")
JAPANESE = read_document(EXAMPLES, "runbooks/fail-over-database.md")
DONORS = [
    read_document(EXAMPLES, p.relative_to(EXAMPLES).as_posix()) for p in sorted(EXAMPLES.glob("*/*.md"))
]
both_languages = pytest.mark.parametrize("document", [ENGLISH, JAPANESE], ids=["en", "ja"])
every_defect = pytest.mark.parametrize("name", DEFECTS)


def seeded(name, document, number=0, **options):
    if isinstance(document, str):
        document = Document("a.md", document)
    return seed(name, document, Random(number), donors=DONORS, **options)


def finding(line, message="Unclear.", severity="major", rule=JUDGE, cause=""):
    return Finding(
        rule=rule, viewpoint="v", severity=severity, line=line, quote="", message=message, cause=cause
    )


def html(document):
    return " ".join(pyromark.html("\n".join(document.lines[document.front.end :])).split())


@both_languages
@every_defect
def test_a_defect_is_repeatable_varied_and_found_by_a_judge_that_knows_it(name, document):
    case = seeded(name, document)
    assert case.document.text == seeded(name, document).document.text != document.text
    assert len({seeded(name, document, number).document.text for number in range(12)}) > 1
    assert (case.document.front, case.document.language) == (document.front, document.language)
    right = finding(case.ranges[-1][1])
    assert found(case, document, [], [right, finding(1), finding(right.line, severity="note")]) == [right]


@both_languages
@every_defect
def test_a_judge_that_flags_every_line_finds_nothing(name, document):
    case = seeded(name, document)
    before = [finding(n, "Weak.", "minor") for n in range(1, len(document.lines) + 1)]
    after = [finding(n, f"No {case.subject}.", "blocker") for n in range(1, len(case.document.lines) + 1)]
    assert found(case, document, before, after) == []


def test_an_old_finding_is_not_new_for_having_moved_or_been_reworded():
    case = seeded("repeated-paragraph", ENGLISH)
    line = case.ranges[0][0]
    assert found(case, ENGLISH, [finding(line, "Too terse.")], [finding(line, "Needs detail.")]) == []
    harsher = finding(line, "Said twice.")
    assert found(case, ENGLISH, [finding(line, "Too terse.", "minor")], [harsher]) == [harsher]
    old, new = (finding(line, rule="r", cause=cause) for cause in "ab")
    assert found(case, ENGLISH, [old], [old, new]) == [new]


def test_an_unrelated_finding_beside_inserted_text_does_not_hide_a_find():
    case = seeded("repeated-paragraph", ENGLISH)
    line = case.ranges[-1][1]
    beside = replace(finding(case.origins[line - 1][0], "A typo.", "minor"), viewpoint="other", quote="teh")
    right = replace(finding(line, "Said twice.", "minor"), quote=case.document.quote(line))
    assert found(case, ENGLISH, [beside], [right]) == [right]


def test_a_removed_section_is_found_by_name_but_not_by_a_passing_mention():
    case = seeded("removed-section", ENGLISH, sections={"consequences"})
    named, passing = finding(1, "There is no Consequences section."), finding(1, "This has odd consequences.")
    assert found(case, ENGLISH, [], [named, passing]) == [named]
    assert found(case, ENGLISH, [finding(9, "Consequences are missing.")], [named]) == []


def test_removing_a_section_closes_the_gap_and_keeps_link_definitions():
    text = "# T\n\n## 1. A\n\n[a]\n\n## 2. B\n\nb\n\n[a]: x.md\n\n## 3. C\n\n### 3.1. D\n\nd\n"
    expected = "# T\n\n## 1. A\n\n[a]\n\n[a]: x.md\n\n## 2. C\n\n### 2.1. D\n\nd\n"
    assert seeded("removed-section", text, sections={"b"}).document.text == expected
    assert seeded("removed-section", text, sections={"other"}) is None
    for reference in ("See section 3.", "第 3 節を見る。", "[C](#3-c)"):
        assert seeded("removed-section", f"{text}\n{reference}\n", sections={"b"}) is None


@pytest.mark.parametrize(
    ("name", "sentence", "opposite"),
    [
        ("negated-must", "Operators MUST sign every release archive.", "MUST NOT sign"),
        ("negated-must", "担当者は、承認のない変更を本番に適用してはならない。", "適用しなければならない"),
        ("contradicted-number", "Sessions always expire after 30 minutes.", "after (15|60|90) minutes"),
        ("contradicted-number", "セッションは最後の操作から 30 分で失効する。", "(15|60|90) 分"),
    ],
)
def test_a_contradiction_leaves_both_passages(name, sentence, opposite):
    case = seeded(name, f"## A\n\n{sentence}\n\n## B\n\nMore.\n\n## C\n")
    first, second = ("".join(case.document.lines[line - 1 : end]) for line, end in case.ranges)
    assert first == sentence
    assert re.search(opposite, second)


@both_languages
def test_a_renamed_term_keeps_its_old_name_in_the_first_half(document):
    case = seeded("renamed-term", document)
    old, new = case.subject.split(" → ")
    half = (document.front.end + len(document.lines)) // 2
    assert old in "".join(case.document.lines[:half])
    assert new in "".join(case.document.lines[half:])
    assert new not in document.text


@both_languages
@pytest.mark.parametrize("name", ["rewrapped-lines", "crlf", "bullet-markers"])
def test_a_control_renders_the_same_and_only_new_majors_are_alarms(name, document):
    case = seeded(name, document)
    assert html(case.document) == html(document)
    moved = finding(len(case.document.lines), "Quite other words.")
    alarm = finding(1, "Wrong title.")
    after = [moved, alarm, finding(2, severity="minor")]
    assert false_alarms(case, document, [finding(len(document.lines))], after) == [alarm]


def test_controls_leave_alone_what_is_referred_to_or_would_render_otherwise():
    assert "## 4 確認方法" in seeded("renumbered-headings", JAPANESE).document.lines
    assert seeded("renumbered-headings", "## A\n\n[b](#b)\n\n## B\n") is None
    assert seeded("renumbered-headings", "## A\n\n## B\n").document.text == "## 1. A\n\n## 2. B\n"
    assert seeded("bullet-markers", "- one list\n\n* another\n") is None
    assert seeded("emphasis-markers", "**a** ` **b** `\n").document.text == "__a__ ` **b** `\n"


PIECES = [*ENGLISH.lines[6:], *JAPANESE.lines[5:], "A\n===", "<!-- c -->", "```", "[a]: b", "##", "**b**"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30), st.integers(0, 9))
def test_any_document_gives_none_or_places_inside_the_copy(lines, number):
    for name in DEFECTS | CONTROLS:
        if case := seeded(name, "\n".join(lines), number):
            assert len(case.origins) == len(case.document.lines) or not case.document.lines[-1]
            assert all(1 <= line <= end <= len(case.origins) for line, end in case.ranges)
            assert bool(case.ranges) == (name in DEFECTS)


def test_equal_outcomes_still_give_an_interval_as_wide_as_the_documents_are_few():
    estimate = rate([(f"d{n % 3}", True) for n in range(300)])
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((1, 0.4385, 1), abs=1e-4)
    tie = difference([(f"d{n}", True, True) for n in range(3)])
    assert tie.low < -0.5 < 0.5 < tie.high
    assert rate([]) is difference([]) is None


def test_a_paired_difference_is_repeatable_and_sees_a_steady_gain():
    cases = [(f"d{n}", n % 10 < 7, n % 10 < 5) for n in range(100)]
    gain = difference(cases)
    assert gain == difference(reversed(cases))
    assert 0.1 < gain.low < gain.value == 0.2 < gain.high < 0.3
