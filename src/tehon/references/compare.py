"""What a reference shows with no judge. One example is too idiosyncratic for more than notes."""

from collections.abc import Iterator, Sequence

from tehon.documents.document import Document
from tehon.documents.measures import main_sections, shapes
from tehon.documents.sections import heading_key
from tehon.findings import Finding
from tehon.wording import Language, say

RULE = "reference-gap"
_MOST_NOTES = 3
_TIMES_LONGER = 3


def notes_from(
    reference: Document, document: Document, found: Sequence[Finding], language: Language
) -> list[Finding]:
    """The widest gaps first, leaving out sections that the rules already called missing."""
    gaps = sorted(_gaps(reference, document, found, language), key=lambda gap: -gap[0])
    return [
        Finding(
            rule=RULE,
            viewpoint="completeness",
            severity="note",
            line=line,
            quote=document.quote(line),
            message=message,
            fix=say(language, "references.fix", path=reference.path, line=there),
        )
        for _, line, there, message in gaps[:_MOST_NOTES]
    ]


def _gaps(
    reference: Document, document: Document, found: Sequence[Finding], language: Language
) -> Iterator[tuple[int, int, int, str]]:
    """Each gap's width, its line in the document and in the reference, and a sentence."""
    own = {section.key: section for section in reversed(document.sections)}
    reported = "|".join(heading_key(finding.message) for finding in found)
    line = document.first_line
    for theirs in main_sections(reference):
        values = {"example": reference.name, "title": theirs.title, "theirs": theirs.size}
        ours = own.get(theirs.key)
        if ours is None:
            if theirs.level > 1 and theirs.key not in reported:
                yield 0, line, theirs.line, say(language, "references.absent", **values)
            continue
        line = ours.line
        lacking = sorted(shapes(reference, theirs).keys() - shapes(document, ours).keys(), reverse=True)
        if theirs.size >= ours.size * (1.5 if lacking else _TIMES_LONGER) and theirs.size:
            name = f"references.{lacking[0] if lacking else 'longer'}"
            yield theirs.size - ours.size, line, theirs.line, say(language, name, ours=ours.size, **values)
