"""The text of a document with a grade written into it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from tehon.documents.document import Document, split_lines
from tehon.errors import FileError
from tehon.findings import Finding, count_by_severity
from tehon.grades.grade import Grade
from tehon.inline.placement import comment_edits
from tehon.inline.strip import KEEP, KEEP_BLANK, KEEP_FENCES, ungraded, without_grade
from tehon.inline.text import Edit, edited
from tehon.inline.toml_key import add_toml
from tehon.inline.yaml_key import add_yaml
from tehon.rubrics.rubric import Criterion
from tehon.specdojo.comments import finding_comments, is_blank
from tehon.specdojo.hashes import inline_hash
from tehon.specdojo.layout import is_specdojo
from tehon.specdojo.record import (
    TEXT_HASH_NOTE,
    complete_judgement,
    criteria_summary,
    stored_findings,
    summary,
)


def with_grade(
    document: Document,
    grade: Grade,
    target: str | None,
    criteria: Sequence[Criterion] = (),
    codec: str = "utf-8",
) -> str:
    """Any earlier inline grade is replaced. `criteria` name the roles of unsatisfied done criteria.

    In a message, a character that the file's `codec` lacks is written as a reference such as `&#8212;`.
    """
    judgement = complete_judgement(document, grade)
    plain = ungraded(document)
    namespace = "specdojo" if is_specdojo(plain) else "tehon"
    findings = list(_shown(grade))
    stored = [
        replace(it, message=it.message.encode(codec, "xmlcharrefreplace").decode(codec))
        for it in stored_findings(document, findings)
    ]
    comments = comment_edits(plain, stored, namespace)
    content_hash, note = plain.text_hash, ""
    if namespace == "specdojo":
        body = split_lines(edited(plain.text, comments))[plain.front.end :]
        content_hash, note = inline_hash(plain, body), TEXT_HASH_NOTE + plain.text_hash
    rest = summary(plain, grade, content_hash)
    record = {
        "rubric": judgement.conditions.rubric,
        **({"reference": rest["reference"]} if "reference" in rest else {}),
        **({"target": target} if target else {}),
        **rest,
        "findings": count_by_severity(findings),
        **({"done_criteria": criteria_summary(judgement, criteria)} if judgement.done_criteria else {}),
    }
    graded = _checked(plain, edited(plain.text, [_key_edit(plain, namespace, record, note), *comments]))
    return document.text if _says(graded) == _says(document) else graded.text


def _shown(grade: Grade) -> Iterator[Finding]:
    """Under a SpecDojo rubric, what stands beside the grade stays out of the document."""
    if not all(name.startswith("vp-") for name in grade.levels):
        yield from grade.findings
        return
    judged = grade.judgement.findings if grade.judgement else ()
    for finding in grade.findings:
        if finding.viewpoint in grade.levels:
            yield finding
        elif finding.also:  # a rule's finding, with a judge's folded into it
            yield from [f for f in judged if f.line == finding.line and f.viewpoint in finding.also][:1]


def _key_edit(plain: Document, namespace: str, record: dict[str, Any], note: str) -> Edit:
    front = plain.front
    if front.syntax is None:
        starts_blank = is_blank(plain.lines[0])
        key = add_yaml(
            [], namespace, record | ({KEEP: KEEP_BLANK} if starts_blank and plain.text else {}), note
        )
        return Edit(0, 0, ("---", *key.lines, "---", *([] if starts_blank else [""])))
    inner = plain.front_lines
    if front.syntax == "toml":
        key = add_toml(inner, namespace, record)
    else:
        key = add_yaml(inner, namespace, record | ({} if inner else {KEEP: KEEP_FENCES}), note)
    return Edit(front.line + key.start, front.line + key.stop, key.lines)


def _checked(plain: Document, text: str) -> Document:
    """Nothing is written that would change what the document says, or that could not be taken out."""
    with suppress(FileError):
        graded = Document(plain.path, text)
        if graded.front.grade and graded.text_hash == plain.text_hash and without_grade(graded) == plain.text:
            return graded
    raise FileError(
        plain.path,
        "cannot hold an inline grade without being altered. "
        "Look for a `tehon` or `grade` key in its front matter, or grade it without --inline.",
    )


def _says(document: Document) -> object:
    """An inline grade apart from its time and its spacing."""
    return (document.front.grade or {}) | {"graded_at": ""}, list(finding_comments(document).values())
