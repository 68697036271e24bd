"""Text that the template put there for the writer to replace is still in place."""

from collections.abc import Iterator

from tehon.corpus.expectation import FEWEST_GOOD
from tehon.corpus.summary import SHORTEST_SHARED
from tehon.corpus.templates import is_blank
from tehon.corpus.vocabulary import pattern
from tehon.documents.document import Document
from tehon.documents.passages import Passage, between
from tehon.documents.sections import Section
from tehon.findings import Severity
from tehon.rules.own_text import is_borrowed
from tehon.rules.subject import Defect, Subject


def template_text(subject: Subject) -> Iterator[Defect]:
    template = subject.template
    if template is None:
        return
    _, blanks = _contents(subject, template)
    document = subject.document
    values: dict[str, object] = {"template": template.path}
    for line in _labels(document):
        if (text := document.visible[line - 1].strip()) in blanks:
            yield Defect("template_text", "major", line, text, values)
    by_section: dict[int, list[Passage]] = {}
    for passage in left_over(subject, document.passages):
        section = document.section_at(passage.line)
        by_section.setdefault(section.line if section else 0, []).append(passage)
    for passages in by_section.values():
        first = passages[0]
        section = document.section_at(first.line)
        alone = section is not None and not _is_answered(subject, section, passages)
        # A question may stay above its answer. One that stands alone is a gap.
        if subject.approved:
            gap = alone and subject.is_expected(section)
        else:
            unanswered = alone and (_is_prompt(document, first) or subject.is_expected(section))
            gap = unanswered or is_blank(_text(document, first))
        severity: Severity = "major" if gap else "minor"
        yield Defect("template_text", severity, first.line, f"{first.mark:x}", values)


def _is_answered(subject: Subject, section: Section, left: list[Passage]) -> bool:
    lines = {passage.line for passage in left}
    rest = (p for p in between(subject.document.passages, section.line, section.end) if p.line not in lines)
    return any(p.size and p.mark not in subject.copies and not is_borrowed(subject, p) for p in rest)


def left_over(subject: Subject, passages: list[Passage]) -> list[Passage]:
    """Those that the template put there to be replaced, and that are no placeholder."""
    if subject.template is None:
        return []
    marks, _ = _contents(subject, subject.template)
    reported = {mark.line for mark in subject.summary.placeholders}
    found = [p for p in passages if p.mark in marks and p.line not in reported]
    # In a copy of the template that was hardly touched, none of it is there by choice.
    untouched = found and 2 * sum(p.size for p in found) > subject.summary.size
    return [passage for passage in found if _is_left(subject, passage, bool(untouched))]


def _contents(subject: Subject, template: Document) -> tuple[set[int], set[str]]:
    return subject.corpus.once(("template text", template.path), lambda: _read(template))


def _read(template: Document) -> tuple[set[int], set[str]]:
    """The marks of its passages, and its headings and front matter lines that have a blank to fill."""
    texts = (template.visible[line - 1] for line in _labels(template))
    blanks = {text.strip() for text in texts if is_blank(text.rpartition(": ")[2])}
    return {passage.mark for passage in template.passages if passage.size >= SHORTEST_SHARED}, blanks


def _labels(document: Document) -> list[int]:
    """The lines of front matter and headings."""
    return [*range(1, document.front.end), *[section.line for section in document.sections]]


def _is_left(subject: Subject, passage: Passage, untouched: bool) -> bool:
    """Good documents show which of a template's text is meant to stay, as a licence is."""
    shared = subject.shared.get(passage.mark)
    kept = shared.good if shared else 0
    if kept == 0 and (untouched or subject.norm.good >= FEWEST_GOOD) and not subject.approved:
        return True
    return kept < max(2, subject.norm.good / 5) and _is_prompt(subject.document, passage)


def _is_prompt(document: Document, passage: Passage) -> bool:
    text = _text(document, passage)
    return passage.kind != "code" and (is_blank(text) or bool(pattern("prompts").search(text)))


def _text(document: Document, passage: Passage) -> str:
    return " ".join(document.visible[passage.line - 1 : passage.end]).strip(" *_>-+")
