"""Carrying a judge's findings from one judgement to the next.

An earlier finding has an anchor while its section is unchanged, and none after.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tehon.documents.anchors import Anchors
from tehon.documents.document import Document
from tehon.documents.quotes import Quotes
from tehon.findings import Finding, harshest
from tehon.grades.defects import likeness, same_words

# How alike a repeat must read, by whether it is on the same line and under the same viewpoint.
_ENOUGH_LIKENESS = {(False, False): 1.0, (False, True): 0.7, (True, False): 0.5, (True, True): 0.0}


def relocate(findings: Sequence[Finding], document: Document) -> tuple[Finding, ...]:
    """Stored findings at their lines in the document as it is now."""
    if not findings:
        return ()
    anchors = Anchors(document)
    quotes: Quotes | None = None
    moved = []
    for finding in findings:
        line = anchors.line(finding.anchor)
        if line is None:
            quotes = quotes or Quotes(document.visible)
            line = quotes.find(finding.quote, finding.line) or document.text_line(max(finding.line, 1))
            moved.append(replace(finding, line=line, anchor=""))
            continue
        if finding.quote not in document.lines[line - 1]:
            # The lines were wrapped anew, or the quote started further on in a line that was.
            quotes = quotes or Quotes(document.visible)
            line = quotes.find(finding.quote, line) or line
        quote = finding.quote if finding.quote in document.lines[line - 1] else document.quote(line)
        moved.append(replace(finding, line=line, quote=quote))
    return tuple(moved)


def carry_over(
    new: Sequence[Finding], earlier: Sequence[Finding], resolved: Collection[int], *, same_text: bool
) -> tuple[tuple[Finding, ...], int]:
    """The findings that now stand, and how many of them are new. `resolved` counts `earlier` from 1."""
    findings = list(new)
    pairs = [(_match(old, it), n, index) for n, old in enumerate(earlier, 1) for index, it in enumerate(new)]
    repeated: set[int] = set()
    taken: set[int] = set()
    for strength, number, index in sorted(pairs, key=lambda pair: -pair[0]):
        if not strength or number in repeated or index in taken:
            continue
        old, finding = earlier[number - 1], findings[index]
        # A judge may resolve a finding and report a lesser one on the same line.
        if number not in resolved or same_words(old, finding):
            repeated.add(number)
            taken.add(index)
            if same_text and old.anchor and same_words(old, finding):
                # The same reply again: its line numbers may be from before an inline grade was written.
                finding = replace(finding, line=old.line, quote=old.quote, anchor=old.anchor)
            findings[index] = replace(finding, severity=harshest(old.severity, finding.severity))
    gone = {*repeated, *resolved}
    standing = [old for number, old in enumerate(earlier, 1) if old.anchor and number not in gone]
    return (*findings, *standing), len(new) - len(repeated)


def _match(old: Finding, new: Finding) -> float:
    """How surely `new` repeats `old`, or 0."""
    alike = likeness(old, new)
    same_line = old.line == new.line and (bool(old.anchor) or old.quote == new.quote)
    same_viewpoint = old.viewpoint == new.viewpoint
    if alike < _ENOUGH_LIKENESS[same_line, same_viewpoint]:
        return 0
    return 1 + alike + same_line + same_viewpoint + 4 * same_words(old, new)
