import random
from itertools import cycle

import pytest
from disk import read_document, real_corpus
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from inline.promises import check_promises, check_unchanged
from specdojo.made import finding

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.specdojo.comments import finding_comments

FRONT_MATTER = [
    "",
    "---\n---\n",
    "---\n\n---\n",
    "---\n# only a comment\n---\n",
    "\n\n---\ntitle: 𠮷田 # why\nid: 010\n\n# last\n...\n",
    "---\n  title: indented\n---\n",
    "---\ntext: |+\n  kept\n\n---\n",
    "---\ntehon:\n    kind: adr\nafter: 1\n---\n",
    "---\n{ title: 題, tags: [a] }\n---\n",
    "---\n{}\n---\n",
    "---\nspecdojo:\n  id: a:b # 識別子\n  supersedes: []\n\n# note\ntitle: T\n---\n",
    "---\nspecdojo:\n  id: a\n  based_on:\n  - x\n  -\n---\n",
    "---\nspecdojo:\n  id: a\n  note: >\n    folded\n\nnext: 1\n---\n",
    "---\nname: &n a\nspecdojo:\n  id: b\n  title: *n\n---\n",
    "---\nspecdojo: { id: 題, status: draft } # flow\n---\n",
    "---\nspecdojo: {\n  id: a, # one\n  type: b,\n  }\n---\n",
    "+++\n+++\n",
    '+++\ntitle = "T" # why\n\n[extra]\nn = 1\n\n+++\n',
    '+++\n[specdojo]\nid = "a"\n+++\n',
]
PIECES = [
    *["", "", "", "  ", "# Title", "## 節", "Text.", "Setext\n===", "---", "    code", "> quote\nlazy"],
    *[
        "- one\n  - nested\n\n  more",
        "1. first",
        "| a | b |\n| - | - |\n| 1 | 2 |",
        "[ref]: /x",
        "[^1]: Note",
    ],
    *["```\ncode\n\nmore\n```", "~~~", "<!-- prettier-ignore -->", "<!-- long\n\ncomment -->", "<div>", "$$"],
    *["```\n<!-- tehon:finding id=F001 severity=major rule=x line=1 Example. -->\n```", "a\u2028b\x0c", "{"],
]
MESSAGES = st.lists(
    st.sampled_from(
        ["<term>", "-->", "*/}", "--flag", "\n", "\r", "\0", "{{", "[tehon:x]", "line=3", "語", " ", "-"]
    ),
    max_size=4,
).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from(FRONT_MATTER),
    st.lists(st.sampled_from(PIECES), max_size=10),
    st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\r\n", "\n", "\n"]]),
    st.booleans(),
    st.sampled_from(["a.md", "a.mdx"]),
    st.lists(st.tuples(st.integers(0, 60), MESSAGES), max_size=5),
)
def test_any_document_keeps_the_promises(front, pieces, line_ends, final_newline, path, findings):
    lines = (front + "".join(piece + "\n" for piece in pieces)).split("\n")[:-1]
    text = "".join(line + end for line, end in zip(lines, cycle(line_ends)))
    try:
        document = Document(path, text if final_newline else text.rstrip("\r\n"))
    except FileError:
        assume(False)
    assume(not finding_comments(document))  # inside raw HTML, the fenced example is a real comment
    check_promises(document, [finding(1 + n % len(document.lines), message) for n, message in findings])


@pytest.mark.parametrize(
    "text", ["\u3000\nText\n", "A\n\u3000\n# B\n", "[a]: /x\n    not code\n", "", "\n", "---\na: 1\n---"]
)
def test_odd_documents_keep_the_promises(text):
    document = Document("a.md", text)
    check_promises(document, [finding(len(document.lines))])


@pytest.mark.parametrize("name", ["specdojo", "eips"])
def test_real_documents_keep_the_promises(name):
    root = real_corpus(name)
    draw = random.Random(1)
    checked = 0
    for index, path in enumerate(sorted(root.rglob("*.md"))):
        try:
            document = read_document(root, path.relative_to(root).as_posix())
        except FileError:
            continue
        lines = [draw.randint(1, len(document.lines)) for _ in range(6)]
        check = check_unchanged if index % 20 else check_promises  # which is slower
        check(document, [finding(line, f"Defect <{n}> --> here.") for n, line in enumerate(lines)])
        checked += 1
    assert checked > 300
