"""Text that the template put there for the writer to replace is still in place."""

from collections.abc import Iterator

from tehon.corpus.expectation import FEWEST_GOOD
from tehon.corpus.summary import SHORTEST_SHARED
from tehon.corpus.templates import is_blank
from tehon.corpus.vocabulary import pattern
from tehon.documents.document import Document
from tehon.documents.passages import Passage
from tehon.findings import Severity
from tehon.rules.subject import Defect, Subject


def template_text(subject: Subject) -> Iterator[Defect]:
    template = subject.template
    if template is None:
        return
    marks, blanks = subject.corpus.once(("template text", template.path), lambda: _contents(template))
    document = subject.document
    values: dict[str, object] = {"template": template.path}
    for line in (*range(1, document.front.end), *(section.line for section in document.sections)):
        if (text := document.visible[line - 1].strip()) in blanks:
            yield Defect("template_text", "major", line, text, values)
    reported = {mark.line for mark in subject.summary.placeholders}
    left = [
        p for p in document.passages if p.mark in marks and p.line not in reported and _is_left(subject, p)
    ]
    by_section: dict[int, list[Passage]] = {}
    for passage in left:
        section = document.section_at(passage.line)
        by_section.setdefault(section.line if section else 0, []).append(passage)
    for passages in by_section.values():
        first = passages[0]
        section = document.section_at(first.line)
        alone = section is not None and sum(passage.size for passage in passages) >= section.size
        # A question may stay above its answer. One that stands alone is a gap.
        if subject.approved:
            gap = alone and subject.is_expected(section)
        else:
            unanswered = alone and (_is_prompt(document, first) or subject.is_expected(section))
            gap = unanswered or is_blank(_text(document, first))
        severity: Severity = "major" if gap else "minor"
        yield Defect("template_text", severity, first.line, f"{first.mark:x}", values)


def _contents(template: Document) -> tuple[set[int], set[str]]:
    """The marks of its passages, and its headings and front matter lines that have a blank to fill."""
    lines = (*range(1, template.front.end), *(section.line for section in template.sections))
    texts = (template.visible[line - 1] for line in lines)
    blanks = {text.strip() for text in texts if is_blank(text.rpartition(": ")[2])}
    return {passage.mark for passage in template.passages if passage.size >= SHORTEST_SHARED}, blanks


def _is_left(subject: Subject, passage: Passage) -> bool:
    """Good documents show which of a template's text is meant to stay, as a licence is."""
    shared = subject.shared.get(passage.mark)
    kept = shared.good if shared else 0
    if _is_prompt(subject.document, passage):
        return kept < max(2, subject.norm.good / 5)
    return kept == 0 and subject.norm.good >= FEWEST_GOOD and not subject.approved


def _is_prompt(document: Document, passage: Passage) -> bool:
    text = _text(document, passage)
    return passage.kind != "code" and (is_blank(text) or bool(pattern("prompts").search(text)))


def _text(document: Document, passage: Passage) -> str:
    return " ".join(document.visible[passage.line - 1 : passage.end]).strip(" *_>-+")
