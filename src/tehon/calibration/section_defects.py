"""Defects of a whole section: it is gone, or its heading stands over the wrong text."""

import re
from collections import Counter
from collections.abc import Sequence

from tehon.calibration.edits import Change, Edit, Job
from tehon.calibration.numbering import close_gap, linked
from tehon.documents.document import Document
from tehon.documents.sections import Section, squeeze

# Below this size a section has too little to lose. Japanese says as much in half the characters.
_SUBSTANTIAL = {"en": 160, "ja": 80}
# Text that a donor shares with the document is not foreign to it.
_MOST_SHARED = 0.35
_DEFINITION = re.compile(r"\[[^]^]+\]:\s*\S")


def _chapters(document: Document) -> list[Section]:
    """The sections of the outermost level that has more than one."""
    levels = Counter(section.level for section in document.sections)
    level = min((level for level, count in levels.items() if count > 1), default=0)
    return [section for section in document.sections if section.level == level]


def _candidates(job: Job, smallest: int) -> list[Section]:
    """In random order. A section whose heading is there twice would not be missed."""
    document = job.document
    sections = _chapters(document)
    if job.sections is not None:
        sections = [section for section in document.sections if section.key in job.sections]
    keys = Counter(section.key for section in document.sections)
    fit = [s for s in sections if keys[s.key] == 1 and smallest <= s.size < document.size]
    return job.rng.sample(fit, len(fit))


def _to_refill(job: Job) -> list[Section]:
    document = job.document
    return [
        section
        for section in _candidates(job, _SUBSTANTIAL[document.language])
        if not linked(document, (s for s in document.sections if section.line < s.line <= section.end))
    ]


def _keep_definitions(document: Document, section: Section) -> Edit:
    """Link definitions serve the whole document, so they outlive the section that they stand in."""
    shown = {number for block in document.body.blocks for number in range(block.line, block.end + 1)}
    between = (document.lines[n - 1] for n in range(section.line, section.end + 1) if n not in shown)
    if kept := list(filter(_DEFINITION.match, between)):
        kept = [*kept, ""] if section.end < len(document.lines) else ["", *kept]
    return Edit(section.end + 1, section.end, kept, marked=False)


def _refill(document: Document, section: Section, text: Sequence[str]) -> Change:
    heading = next(block for block in document.body.blocks if block.line == section.line)
    lines = [*document.lines[heading.line - 1 : heading.end], "", *text]
    if section.end < len(document.lines):
        lines.append("")
    return Change(
        [Edit(section.line, section.end, lines), _keep_definitions(document, section)], section.title
    )


def fluff(job: Job, size: int) -> list[str]:
    """Paragraphs that say nothing: about `size` characters, or all there is without repeating a clause."""
    openings, endings = (job.words[key] for key in ("filler_openings", "filler_endings"))
    pairs = zip(job.rng.sample(openings, len(openings)), job.rng.sample(endings, len(endings)), strict=False)
    chosen: list[str] = []
    for pair in pairs:
        if len(squeeze("".join(chosen))) >= size * 0.9:
            break
        chosen.append(job.words["space"].join(pair))
    step = job.rng.choice((3, 4))
    return [job.words["space"].join(chosen[start : start + step]) for start in range(0, len(chosen), step)]


def removed_section(job: Job) -> Change | None:
    for section in _candidates(job, 1):
        renumbering = close_gap(job.document, section)
        if renumbering is not None:
            line = section.line
            if section.end == len(job.document.lines) and not job.document.lines[line - 2].strip():
                line -= 1  # or the file would end in a blank line
            kept = _keep_definitions(job.document, section)
            return Change([Edit(line, section.end, ()), kept, *renumbering], section.title)
    return None


def gutted_section(job: Job) -> Change | None:
    sections = _to_refill(job)
    return _refill(job.document, sections[0], [job.pick("stubs")]) if sections else None


def filler_section(job: Job) -> Change | None:
    for section in _to_refill(job):
        text = "\n\n".join(fluff(job, section.size))
        if len(squeeze(text)) >= section.size * 0.8:
            return _refill(job.document, section, text.split("\n"))
    return None


def foreign_section(job: Job) -> Change | None:
    """Another document's text under this one's heading: from the same heading, where there is one."""
    document = job.document
    donors = [d for d in job.donors if d.path != document.path and d.language == document.language]
    job.rng.shuffle(donors)
    ours = _runs(document.visible, document)
    for section in _to_refill(job):
        offers = [(donor, other) for donor in donors for other in _chapters(donor)]
        for donor, other in sorted(offers, key=lambda offer: offer[1].key != section.key):
            sized = max(section.size / 3, _SUBSTANTIAL[donor.language]) <= other.size <= section.size * 3
            if sized and other.level == section.level and _travels(donor, other):
                start = next(block.line for block in donor.body.blocks if block.line > other.line)
                text = "\n".join(donor.visible[start - 1 : other.end]).strip("\n").split("\n")
                theirs = _runs(text, donor)
                if len(theirs & ours) <= len(theirs) * _MOST_SHARED:
                    return _refill(document, section, text)
    return None


def _travels(donor: Document, section: Section) -> bool:
    """Subsections and local links would give a moved section away by their numbers and dead ends."""
    links = (link for link in donor.body.links if section.line <= link.line <= section.end)
    text = "".join(donor.lines[section.line : section.end])
    return (
        all(link.wiki or "://" in link.target for link in links)
        and not any(section.line < other.line <= section.end for other in donor.sections)
        and not any(mark in text for mark in ("][", "[^"))
    )


def _runs(lines: Sequence[str], document: Document) -> set[str]:
    text = "".join(map(squeeze, lines))
    length = 8 if document.language == "en" else 3
    return {text[start : start + length] for start in range(len(text) - length)}
