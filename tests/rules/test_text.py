import re
import unicodedata

import pytest
from corpus.layouts import adr, adrs, brief, findings, opened, page, prose, prose_ja, rfcs

from tehon.wording import phrases

NEW = "adr/0099-new.md"
TABLE = "| Size | Count |\n| --- | --- |\n| S | 4 |\n"


def alone(root, text, rule):
    return findings(opened(root, {"a.md": f"# 題 Title\n\n{prose(0)}\n\n{text}\n"}), "a.md", rule)


@pytest.mark.parametrize(
    "text",
    [
        "TODO",
        "_TODO_: 担当を決める。",
        "The limit is TBD.",
        "- [ ] FIXME: check",
        "Needs discussion.",
        "To be written.",
        "| Block | tbd |\n|-|-|",
        "```\nTODO\n```",
        "[Insert the owner here]",
        "Lorem ipsum dolor sit.",
        prose_ja(1) + "\n\n（未記入）",
        prose_ja(1) + "\n\n手順は後日記載する。",
        prose_ja(1) + "\n\n- 期限: 未定",
    ],
)
def test_placeholders(tmp_path, text):
    [finding] = alone(tmp_path, text, "placeholder")
    assert finding.severity == "major"
    assert finding.quote in text


@pytest.mark.parametrize(
    "text",
    [
        "<!-- TODO: remove -->",
        "Write `TODO` there.",
        'It prints "TBD".',
        "Each TODO comment names an owner.",
        "See [the list](TODO.md) and TODO.md.",
        "Call context.TODO() first.",
        "Set MAX_TODO to 3.",
        "TODO tests are run too.",
        "Check the Total Bytes Written (TBW) rating.",
        "| State | ToDo |\n|-|-|\n| wip | todo |",
        "The port is to be determined by the server.",
        "The server reads the port from a\nplaceholder.",
        "未決事項は _UNDECIDED_: とし、未定の場合は _TODO_ を使う。",
        "- _TODO_: 要確認\n- _UNDECIDED_: 未決\n- _ASSUMPTION_: 仮定",
    ],
)
def test_mentions_are_no_placeholders(tmp_path, text):
    assert alone(tmp_path, text, "placeholder") == []


def test_a_remark_in_code_is_minor_and_a_column_is_one_finding(tmp_path):
    text = "```py\nx = 1\ny = 2  # TODO: cache\n```\n\n" + TABLE + "| M | TBD |\n| L | TBD |"
    remark, column = alone(tmp_path, text, "placeholder")
    assert (remark.severity, column.severity) == ("minor", "major")
    assert "2 rows" in column.message


@pytest.mark.parametrize(("answer", "severity"), [("", "major"), (prose(5), "minor")])
def test_a_template_s_question_is_a_gap_until_answered(tmp_path, answer, severity):
    files, _, _, _ = rfcs()
    question = f"Why should the project\ndo this at all?\n\n{answer}"
    files["text/0009-new.md"] = page("rfc 9", ("Summary", "Motivation"), level=1, Motivation=question)
    assert brief(opened(tmp_path, files), "text/0009-new.md", "template-text") == [
        ("template-text", severity)
    ]


def test_a_template_s_blanks(tmp_path):
    template = page(
        "{short title}", front={"owner": "<your name>"}, Decision="We chose {option}, because {reason}."
    )
    corpus = opened(tmp_path, {"adr/template.md": template, NEW: template.replace("locker", "door")})
    quotes = [finding.quote for finding in findings(corpus, NEW, "template-text") if finding.serious]
    assert quotes == ["owner: <your name>", "# {short title}", "We chose {option}, because {reason}."]


def test_boilerplate_has_one_cause_in_all_its_documents(tmp_path):
    stock = {"Decision": prose("stock"), "Consequences": prose("more stock")}
    drafts = {f"adr/002{n}.md": adr(f"draft-{n}", "draft", **stock) for n in range(3)}
    corpus = opened(tmp_path, adrs() | drafts)
    found = [finding for path in drafts for finding in findings(corpus, path, "boilerplate")]
    assert [finding.severity for finding in found] == ["major"] * 3
    assert len({finding.cause for finding in found}) == 1
    assert "2 other documents" in found[0].message


def test_being_copied_is_no_fault_of_a_good_document_nor_is_having_versions(tmp_path):
    files = adrs() | {NEW: adr("adr-1", "draft").replace("id: adr-1", "id: new")}
    files |= {f"v{n}/guide.md": page("Guide", front={"status": "draft"}) for n in range(3)}
    corpus = opened(tmp_path, files)
    assert brief(corpus, NEW, "boilerplate") == [("boilerplate", "major")]
    assert findings(corpus, "adr/0001-choice.md") == findings(corpus, "v1/guide.md") == []


def test_a_repeated_passage_is_found_though_rewrapped(tmp_path):
    text = f"{prose(1, 20)}\n\n" + prose(0).replace(". ", ".\n")
    [finding] = alone(tmp_path, text, "repeated-passage")
    assert (finding.line, finding.severity) == (7, "minor")
    assert "line 3" in finding.message
    assert alone(tmp_path, "Run this:\n\nRun this:", "repeated-passage") == []


def test_duplicate_sections_are_siblings_with_one_title(tmp_path):
    parallel = "## Read (v1)\n\n### Errors\n\nA.\n\n## Read (v2)\n\n### Errors\n\nB."
    assert alone(tmp_path, parallel, "duplicate-section") == []
    [finding] = alone(tmp_path, "## 1. Risks\n\nA.\n\n## 2. Risks\n\nB.", "duplicate-section")
    assert finding.quote == "## 2. Risks"


@pytest.mark.parametrize(
    ("text", "quotes"),
    [
        (TABLE + "\n| M | 6 |", ["| M | 6 |"]),
        ("Size | Count\n--- | ---\nS | 4\n\nM | 6", ["M | 6"]),
        (TABLE.replace("\n", "\n\n", 1), ["| --- | --- |"]),
        (TABLE + "\n" + TABLE, []),
        (TABLE + "\nUse a | between them.", []),
    ],
)
def test_split_tables(tmp_path, text, quotes):
    assert [finding.quote for finding in alone(tmp_path, text, "split-table")] == quotes


@pytest.mark.parametrize(
    ("save", "shift"),
    [
        (lambda text: text.encode("utf-8-sig"), 0),
        (lambda text: text.encode("utf-16"), 0),
        (lambda text: text.replace("\n", "\r\n"), 0),
        (lambda text: text.rstrip(), 0),
        (lambda text: "\n\n" + text, 2),
        (lambda text: unicodedata.normalize("NFD", text), 0),
        (lambda text: text.replace("status: draft", "Status: Draft"), 0),
        (lambda text: re.sub(r"(?m)^(\w+): (\w+)$", r'\1 = "\2"', text).replace("---\n", "+++\n"), 0),
    ],
)
def test_files_as_people_save_them(tmp_path, save, shift):
    text = adr(
        "new", "draft", write=prose_ja, Decision=None, Consequences=f"{TABLE}\n| ゲート | 後で書く。 |"
    )

    def found(content):
        return [(f.rule, f.line, f.message) for f in findings(opened(tmp_path, adrs() | {NEW: content}), NEW)]

    clean = found(text)
    assert {rule for rule, _, _ in clean} >= {"missing-section", "split-table", "placeholder"}
    assert found(save(text)) == [(rule, line + shift, message) for rule, line, message in clean]


@pytest.mark.parametrize("area", ["rules", "corpus"])
def test_both_languages_have_the_same_entries(area):
    def fields(language):
        texts = phrases(area, language).items()
        return {key: isinstance(text, str) and set(re.findall(r"\{(\w+)", text)) for key, text in texts}

    assert fields("en") == fields("ja")


def test_an_untouched_copy_of_the_template_is_found_from_the_first_document(tmp_path):
    template = page("Title", Context="決定を必要とする背景と制約", Decision="実際に決めた内容とその適用範囲")
    corpus = opened(tmp_path, {"adr/template.md": template, NEW: template})
    assert brief(corpus, NEW) == [("template-text", "major")] * 3


def test_a_template_s_question_is_one_finding_and_copied_text_does_not_answer_it(tmp_path):
    files, draft, _, _ = rfcs()
    question = "Why should the project do this at all?"
    files[draft] = page("rfc 8", ("Summary", "Motivation"), level=1, Motivation=question)
    found = [f for f in brief(opened(tmp_path, files), draft) if f[0] in ("template-text", "thin-section")]
    assert found == [("template-text", "major")]
    files[draft] += f"\n{prose('rfc 1 Summary')}\n"
    assert brief(opened(tmp_path, files), draft, "template-text") == [("template-text", "major")]


def test_a_section_called_todo_is_minor(tmp_path):
    [finding] = alone(tmp_path, "## TODO\n\n- [ ] Tell support.", "placeholder")
    assert finding.severity == "minor"


def test_a_site_s_cross_references_are_no_dead_anchors(tmp_path):
    assert alone(tmp_path, "See [](#Signal) and [its protocol](#pkg.Readable).", "dead-link") == []
    assert len(alone(tmp_path, "See [its protocol](#pkg.Readable).", "dead-link")) == 1
