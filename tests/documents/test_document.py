import pytest

from tehon.documents.anchors import Anchors
from tehon.documents.document import Document
from tehon.documents.quotes import Quotes
from tehon.errors import FileError

TEXT = """---
id: a  # a remark
country: no
tehon:
  grade: {score: 100}
---
# Title

## One

Shown <!-- hidden --> text.

```md
## Not a heading
```

Two
---

- 𠮷田さんは**必須**。
- It **must** [retry](x.md).

| a | b |
|---|---|
| 1 | 2 |
"""


def test_sections_have_exact_lines_and_sizes():
    sections = [(s.title, s.level, s.line, s.end, s.size) for s in Document("a.md", TEXT).sections]
    assert sections == [("Title", 1, 7, 25, 71), ("One", 2, 9, 16, 31), ("Two", 2, 17, 25, 40)]


def test_comments_and_an_inline_grade_are_hidden_and_lines_hold():
    document = Document("a.md", TEXT)
    shown = "\n".join(document.visible)
    assert len(document.visible) == len(document.lines)
    assert not any(word in shown for word in ("remark", "score", "hidden"))
    assert document.meta == {"id": "a", "country": "no"}
    assert document.quote(11) == "Shown"


def test_a_stored_parse_gives_the_same_document():
    document = Document("a.md", TEXT)
    again = Document("a.md", TEXT, document.parse)
    assert (again.visible, again.size, again.text_hash) == (
        document.visible,
        document.size,
        document.text_hash,
    )


def test_spacing_changes_neither_the_hash_nor_a_passage():
    respaced = Document("a.md", TEXT.replace("| 1 | 2 |", "|1|2|").replace("|---|---|", "| - | - |"))
    original = Document("a.md", TEXT)
    assert (respaced.text_hash, respaced.passages) == (original.text_hash, original.passages)
    assert Document("a.md", TEXT.replace("| 2 |", "| 3 |")).text_hash != original.text_hash


def test_an_anchor_outlives_edits_in_other_sections_only():
    anchor = Anchors(Document("a.md", TEXT)).of(21)
    assert Anchors(Document("a.md", TEXT.replace("Shown", "More.\n\nShown"))).line(anchor) == 23
    assert Anchors(Document("a.md", TEXT.replace("retry", "stop"))).line(anchor) is None


@pytest.mark.parametrize(
    ("quote", "line"), [("must retry", 21), ("must not retry", None), ("𠮷田さんは必須", 20)]
)
def test_quotes_are_located_through_markup(quote, line):
    assert Quotes(Document("a.md", TEXT).visible).find(quote) == line


def test_mdx_with_toml_front_matter():
    text = '+++\nid = "a"\n+++\nimport Tabs from "x"\n\n## Use\n\n{/* hidden */}\n\n<Tabs>\nShown\n</Tabs>\n'
    document = Document("a.mdx", text)
    assert (document.id, document.sections[0].line, document.visible[7]) == ("a", 6, "")


BOMB = "a: &a [x, x]\n" + "".join(
    f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("---\nid: a\nb: [\n---\n", "line 3"),
        ("---\nid: a\n\nText", "never closed"),
        (f"---\n{BOMB}---\n", "expands past"),
        (">" * 10_000 + " a", "nested deeper"),
        ("a\0b", "NUL"),
    ],
    ids=lambda value: value[:12].encode("unicode_escape").decode(),
)
def test_bad_input_is_refused_with_its_cause(text, complaint):
    with pytest.raises(FileError, match=complaint):
        Document("a.md", text)
