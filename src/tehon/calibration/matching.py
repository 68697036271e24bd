"""Telling what a seeded change made a grader say from what it said of the original anyway."""

import re
import unicodedata
from collections.abc import Sequence

from tehon.calibration.edits import Seeded
from tehon.documents.document import Document
from tehon.documents.sections import heading_key
from tehon.findings import JUDGE, Finding, harshest
from tehon.grades.defects import likeness
from tehon.wording import LANGUAGES, phrases

_ALIKE = 0.5
# A judge that objects to more than this share of a good document's blocks hits any place by chance.
_BLANKET = 0.75


def found(
    seeded: Seeded, original: Document, before: Sequence[Finding], after: Sequence[Finding]
) -> list[Finding]:
    """The findings that are at the defect and new. `before` is of the original, `after` of the copy."""
    before = [finding for finding in before if finding.severity != "note"]
    blanket = _flags_everything(original, before)
    hits = []
    for finding in after:
        if seeded.name == "removed-section" and _misses(finding, seeded.subject):
            placed, rivals = True, [old for old in before if _misses(old, seeded.subject)]
        else:
            placed = any(line <= finding.line <= end for line, end in seeded.ranges)
            rivals = [old for old in before if _nearby(seeded, finding, old) and _may_be(finding, old)]
        counts = placed and finding.severity != "note" and not (blanket and finding.rule == JUDGE)
        if counts and not any(_restates(finding, old) for old in rivals):
            hits.append(finding)
    return hits


def _flags_everything(original: Document, findings: Sequence[Finding]) -> bool:
    lines = {finding.line for finding in findings if finding.rule == JUDGE}
    blocks = [block for block in original.body.blocks if block.kind not in ("heading", "comment", "rule")]
    flagged = sum(not lines.isdisjoint(range(block.line, block.end + 1)) for block in blocks)
    return flagged > _BLANKET * len(blocks)


def false_alarms(
    seeded: Seeded, original: Document, before: Sequence[Finding], after: Sequence[Finding]
) -> list[Finding]:
    """A control's majors and blockers that the original did not get. Each old one excuses one new one."""
    old = [finding for finding in before if finding.serious]
    alarms = [finding for finding in after if finding.serious]
    # Those that stayed in place pair off first; a finding about the whole document may sit anywhere.
    for in_place in (True, False):
        for finding in list(alarms):
            for other in old:
                if in_place:
                    same = _nearby(seeded, finding, other) and _restates(finding, other)
                else:
                    same = _same_cause(finding, other) or (
                        finding.rule == other.rule == JUDGE and likeness(finding, other) >= _ALIKE
                    )
                if same:
                    alarms.remove(finding)
                    old.remove(other)
                    break
    return alarms


def _nearby(seeded: Seeded, new: Finding, old: Finding) -> bool:
    line, end = seeded.origins[min(new.line, len(seeded.origins)) - 1]
    return line <= old.line <= end


def _may_be(new: Finding, old: Finding) -> bool:
    """Inserted text borders on lines that may have drawn a finding about something else entirely."""
    same_passage = new.quote in old.quote or old.quote in new.quote
    return same_passage or new.viewpoint == old.viewpoint or likeness(new, old) >= _ALIKE


def _same_cause(new: Finding, old: Finding) -> bool:
    return new.rule == old.rule != JUDGE and (new.cause or new.message) == (old.cause or old.message)


def _restates(new: Finding, old: Finding) -> bool:
    """A judge may reword freely, so only a harsher finding in other words is another one."""
    if new.rule != old.rule:
        return False
    if new.rule != JUDGE:
        return new.cause == old.cause and harshest(new.severity, old.severity) == old.severity
    return harshest(new.severity, old.severity) == old.severity or likeness(new, old) >= _ALIKE


def _misses(finding: Finding, title: str) -> bool:
    """Whether it names the section. A judge may use the word in passing, so it must also tell of a lack."""
    text = unicodedata.normalize("NFKC", f"{finding.message}\n{finding.fix}\n{finding.cause}").casefold()
    lacks = (re.search(phrases("seeding", language)["absence"], text) for language in LANGUAGES)
    if finding.rule == JUDGE and not any(lacks):
        return False
    letters = r"[\W_]*".join(map(re.escape, heading_key(title)))
    return bool(letters and re.search(rf"(?<![a-z]){letters}(?![a-z])", text))
