"""What must hold whenever a grade is written into a document."""

import re

import pyromark
from msgspec.structs import replace
from specdojo.made import finding, grade

from tehon.documents.document import Document
from tehon.inline.read import read_inline
from tehon.inline.strip import without_grade
from tehon.inline.write import with_grade
from tehon.specdojo.comments import finding_comments
from tehon.specdojo.lines import body_line, file_line

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES


def page(document):
    """The HTML, without the finding comments that stand at its top level."""
    text = "\n".join(document.lines[document.front.end :]) + "\n"
    if document.path.endswith(".mdx"):
        text = re.sub(r"(?m)^\{/\* (\w+:finding .*) \*/\}$", r"<!-- \1 -->", text)
    html = pyromark.html(text, options=OPTIONS)
    return re.sub(r"(?m)^<!-- (\w+:finding|markdownlint-disable-next-line) [^<>\n]*-->\n", "", html)


def shown(document):
    front = document.visible[: document.front.end] if document.front.data else []
    return [line for line in front + document.visible[document.front.end :] if line.strip()]


def blank_runs(document):
    return len(re.findall(r"(?=\n[ \t]*\n[ \t]*\n)", "\n".join(["", *document.lines, ""])))


def check_unchanged(document, findings):
    graded = Document(document.path, with_grade(document, grade(*findings), None))
    assert without_grade(graded) == document.text
    assert graded.text_hash == document.text_hash
    assert shown(graded) == shown(document)
    assert page(graded) == page(document)
    assert blank_runs(graded) <= blank_runs(document)
    return graded


def check_promises(document, findings):
    first = grade(*findings)
    graded = check_unchanged(document, findings)
    assert len(finding_comments(graded)) == len(first.findings)

    moved = [replace(item, line=file_line(graded, body_line(document, item.line))) for item in first.findings]
    later = replace(first, findings=tuple(moved), judgement=replace(first.judgement, graded_at="2030"))
    assert with_grade(graded, later, None) == graded.text

    other = grade(finding(1, "Another matter."))
    assert with_grade(graded, other, None) == with_grade(document, other, None)

    stored = read_inline(graded)
    assert (stored.current, stored.problems, stored.score) == (True, (), first.score)
    assert sorted(item.line for item in stored.judgement.findings) == sorted(
        graded.text_line(item.line) for item in moved
    )
    assert all(item.quote in graded.lines[item.line - 1] for item in stored.judgement.findings)
