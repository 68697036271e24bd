import pytest
from corpus.layouts import ADR, KATA, adr, adrs, brief, findings, opened, page, prose, prose_ja, specdojo

from tehon.documents.document import Document
from tehon.rules.check import check

NEW = "adr/0099-new.md"


def draft(root, good=None, **texts):
    return opened(root, (adrs() if good is None else good) | {NEW: adr("new", "proposed", **texts)})


def test_a_missing_section_has_its_place_and_evidence(tmp_path):
    [finding] = findings(draft(tmp_path, Decision=None), NEW)
    assert (finding.severity, finding.quote, finding.cause) == ("major", "## Consequences", "decision")
    assert finding.message == 'No "Decision" section; 7 of 7 good adr documents have one.'


def test_below_five_good_documents_there_is_no_norm(tmp_path):
    assert findings(draft(tmp_path, adrs(4), Decision=None), NEW) == []


def test_an_edited_copy_is_judged_without_its_original(tmp_path):
    corpus = opened(tmp_path, adrs())
    [finding] = check(Document("adr/0001-choice.md", adr("adr-1", Decision=None)), corpus)
    assert "6 of 6" in finding.message


@pytest.mark.parametrize(
    "heading",
    [
        "### 2. DECISION",
        "## ２．Ｄｅｃｉｓｉｏｎ",
        "## Decision (final)",
        "## Decisions",
        "Decision\n---",
        "## **Decison**",
    ],
)
def test_headings_match_however_they_are_written(tmp_path, heading):
    text = adr("new", "draft").replace("## Decision", heading)
    assert findings(opened(tmp_path, adrs() | {NEW: text}), NEW) == []


def test_a_synonym_stands_in_unless_good_documents_have_both(tmp_path):
    outline = ("Background", "Decision", "Consequences")
    assert findings(draft(tmp_path / "one", headings=outline), NEW) == []
    both = {f"adr/{n}.md": adr(f"adr-{n}", headings=("Context", *outline)) for n in range(6)}
    assert brief(draft(tmp_path / "both", both, headings=outline), NEW) == [("missing-section", "major")]


def test_defective_good_documents_do_not_lower_the_bar(tmp_path):
    flawed = [{"Decision": ""}, {"Decision": "TBD"}, {"Decision": "Yes."}, {"Context": None}]
    good = adrs() | {f"adr/002{n}.md": adr(f"flawed-{n}", **texts) for n, texts in enumerate(flawed)}
    corpus = draft(tmp_path, good, Context=None, Decision="We will do it.")
    assert brief(corpus, NEW) == [("missing-section", "major"), ("thin-section", "major")]


def test_each_generation_is_held_to_its_own_outline(tmp_path):
    newer = ("Problem", "Options", "Outcome")
    good = adrs(6) | {f"adr/00{n}.md": adr(f"adr-{n}", headings=newer) for n in range(10, 40)}
    corpus = draft(tmp_path, good, headings=newer[:2])
    assert [finding.cause for finding in findings(corpus, NEW) if finding.serious] == ["outcome"]
    assert findings(corpus, "adr/0001-choice.md") == []
    old = check(Document("adr/0001-choice.md", adr("adr-1", Decision=None)), corpus)
    assert [finding.cause for finding in old] == ["decision"]


def test_a_section_adopted_later_binds_new_drafts_and_not_old_documents(tmp_path):
    later = (*ADR, "Security")
    good = adrs(20) | {f"adr/00{n}.md": adr(f"adr-{n}", headings=later) for n in range(21, 35)}
    corpus = draft(tmp_path, good | {"adr/template.md": page("Title", later)})
    assert brief(corpus, NEW) == [("missing-section", "major")]
    assert findings(corpus, "adr/0003-choice.md") == []


def test_a_template_works_from_the_first_document(tmp_path):
    template = page("{title}", (*ADR, "Links (optional)", "{option}"))
    template += "\n<!-- This is an optional element. -->\n## Notes\n"
    [finding] = findings(draft(tmp_path, {"adr/template.md": template}, Consequences=None), NEW)
    assert finding.message == 'No "Consequences" section; adr/template.md requires it.'


def test_a_rulebook_s_table_states_the_outline(tmp_path):
    sample = f"{KATA}/samples/run-sample.md"
    corpus = opened(tmp_path, specdojo())
    assert findings(corpus, sample) == []
    [finding] = check(Document(sample, specdojo()[sample].replace("2. 手順", "2. 費用")), corpus)
    assert finding.severity == "major"
    assert (
        finding.message == f"「手順」の節がありません。{KATA}/rulebooks/run-rulebook.md が必須としています。"
    )


def test_many_missing_sections_are_two_findings_that_name_them_all(tmp_path):
    outline = ("Aim", "Scope", "Steps", "Checks", "Rollback", "Contacts", "Risks")
    good = {f"adr/{n}.md": adr(f"adr-{n}", headings=outline) for n in range(6)}
    found = findings(draft(tmp_path, good, headings=outline[:1]), NEW, "missing-section")
    assert len(found) == 2
    assert all(title in found[0].message + found[1].message for title in outline[1:])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", [("empty-section", "major")]),
        ("<!-- Say what was decided, and give the reasons for it. -->", [("empty-section", "major")]),
        ("### Details", [("empty-section", "major")]),
        (f"### Details\n\n{prose(1)}", []),
        (f"{prose(1)}\n\n### Details", [("empty-section", "minor")]),
        ("We will do it.", [("thin-section", "major")]),
        ("Not applicable.", [("thin-section", "minor")]),
        ("- Raise A to 12.\n- Raise B to 48.", [("thin-section", "minor")]),
        ("TBD", [("placeholder", "major")]),
    ],
)
def test_empty_and_thin_sections(tmp_path, text, expected):
    assert brief(draft(tmp_path, Decision=text), NEW) == expected


@pytest.mark.parametrize("status", ["proposed", "accepted"])
@pytest.mark.parametrize(
    "padding",
    [prose("new Context"), prose("new Consequences"), prose("adr-3 Decision"), "We will do it. " * 40],
    ids=["earlier", "later", "copied", "one-sentence"],
)
def test_padding_fills_no_gap(tmp_path, status, padding):
    corpus = opened(tmp_path, adrs() | {NEW: adr("new", status, Decision=f"We will.\n\n{padding}")})
    assert [f.severity for f in findings(corpus, NEW, "thin-section") if f.cause == "decision"] == ["major"]


def test_a_thin_document(tmp_path):
    corpus = draft(tmp_path, **{heading: f"Some {heading}." for heading in ADR})
    assert brief(corpus, NEW, "thin-document") == [("thin-document", "major")]


def test_a_short_page_among_unlike_pages_is_fine(tmp_path):
    files = {f"docs/{name}.md": page(name, (f"About {name}",)) for name in "abcdefg"}
    assert (
        findings(opened(tmp_path, files | {"docs/short.md": "# Contact\n\nAsk us.\n"}), "docs/short.md") == []
    )


def test_messages_follow_the_document_s_language_unless_one_is_asked_for(tmp_path):
    corpus = draft(tmp_path, write=prose_ja, Decision=None)
    assert "節がありません" in findings(corpus, NEW)[0].message
    assert check(corpus.document(NEW), corpus, "en")[0].message.startswith("No ")


def test_a_heading_in_two_languages_matches_either(tmp_path):
    outline = ("背景 / Context", "決定 / Decision", "影響 / Consequences")
    good = {f"adr/{n}.md": adr(f"adr-{n}", headings=outline) for n in range(6)}
    assert findings(draft(tmp_path, good, headings=("背景", "Decision", "影響")), NEW) == []


def test_a_living_document_keeps_its_own_outline(tmp_path):
    guide = adr("guide", "Living", headings=("Context", "Roles", "Workflow"))
    assert findings(opened(tmp_path, adrs() | {NEW: guide}), NEW) == []


@pytest.mark.parametrize(("status", "severity"), [("accepted", "minor"), ("proposed", "major")])
def test_another_outline_is_minor_once_accepted(tmp_path, status, severity):
    charter = adr("charter", status, headings=("Context", "Members", "Meetings"))
    assert brief(opened(tmp_path, adrs() | {NEW: charter}), NEW) == [("missing-section", severity)] * 2


def test_two_lapses_among_a_few_do_not_hide_a_section(tmp_path):
    good = adrs(5) | {f"adr/002{n}.md": adr(f"flawed-{n}", Context=None) for n in range(2)}
    assert brief(draft(tmp_path, good, Context=None), NEW) == [("missing-section", "minor")]


def test_a_custom_that_the_template_does_not_ask_for_is_minor(tmp_path):
    good = adrs(1) | {f"adr/002{n}.md": adr(f"later-{n}", headings=(*ADR, "Links")) for n in range(6)}
    corpus = draft(tmp_path, good | {"adr/template.md": page("Title")})
    assert brief(corpus, NEW) == [("missing-section", "minor")]


def test_an_early_adopter_does_not_excuse_its_contemporaries(tmp_path):
    later = ("Context", "Outcome", "Consequences")
    good = adrs(20) | {f"adr/00{n}.md": adr(f"adr-{n}", headings=later) for n in range(21, 40)}
    old = check(Document("adr/0011-choice.md", adr("adr-11", Decision=None)), opened(tmp_path, good))
    assert [finding.cause for finding in old] == ["decision"]


def test_an_accepted_record_may_be_brief_throughout(tmp_path):
    text = adr("new", Context=prose(1, 2), Decision="We use the template.", Consequences=prose(2, 2))
    assert brief(opened(tmp_path, adrs() | {NEW: text}), NEW) == [("thin-section", "minor")]


def test_an_accepted_record_may_answer_with_a_list(tmp_path):
    text = adr("new", Decision="- Raise A to 12.\n- Raise B to 48.")
    assert findings(opened(tmp_path, adrs() | {NEW: text}), NEW) == []


def test_an_accepted_blank_is_minor_where_others_answer_none(tmp_path):
    good = adrs() | {f"adr/002{n}.md": adr(f"plain-{n}", Consequences="None.") for n in range(2)}
    corpus = opened(tmp_path, good | {NEW: adr("new", Consequences="")})
    assert brief(corpus, NEW) == [("empty-section", "minor")]


@pytest.mark.parametrize(("title", "severity"), [("Retry parcel deposits", "minor"), ("Billing", "major")])
def test_drafts_on_one_subject_may_share_a_section(tmp_path, title, severity):
    first = adr("Retry parcel deposits twice", "proposed", Consequences=prose("shared"))
    files = {"adr/0098-first.md": first, NEW: adr(title, "proposed", Consequences=prose("shared"))}
    [finding] = findings(opened(tmp_path, adrs() | files), NEW, "thin-section")
    assert finding.severity == severity
    assert finding.message == '"Consequences" says nothing of its own: its text is also in adr/0098-first.md.'


def test_a_section_that_repeats_another_names_the_line(tmp_path):
    finding = findings(draft(tmp_path, Decision=prose("new Context")), NEW, "thin-section")[-1]
    assert finding.message == '"Decision" says nothing of its own: its text is also on line 11.'


@pytest.mark.parametrize("status", ["proposed", "accepted"], ids=["a draft", "two good documents"])
def test_text_from_under_another_heading_fills_no_gap(tmp_path, status):
    donors = {f"adr/002{n}.md": adr(f"donor-{n}", status, Context=prose("lent")) for n in range(2)}
    corpus = opened(tmp_path, adrs() | donors)
    padded = Document("adr/0001-choice.md", adr("adr-1", Decision=f"We will.\n\n{prose('lent')}"))
    assert [(f.rule, f.severity) for f in check(padded, corpus)] == [("thin-section", "major")]


def test_the_earlier_of_two_drafts_is_not_blamed_for_the_copy(tmp_path):
    def dated(name, year):
        front = {"id": name, "type": "adr", "status": "draft", "date": f"{year}-01-01"}
        return page(name, front=front, Decision=prose("shared"))

    corpus = opened(tmp_path, adrs() | {"adr/0098-old.md": dated("old", 2020), NEW: dated("new", 2024)})
    assert brief(corpus, "adr/0098-old.md", "thin-section") == [("thin-section", "minor")]
    assert brief(corpus, NEW, "thin-section") == [("thin-section", "major")]
