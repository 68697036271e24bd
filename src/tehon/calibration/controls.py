"""Harmless edits. Whatever is newly found after one of them is a false alarm."""

import re
import textwrap
from collections.abc import Sequence

import pyromark

from tehon.calibration.edits import Change, Edit, Job, apply
from tehon.calibration.numbering import NUMBERED, cited_numbers, linked
from tehon.calibration.prose import HIDDEN, mask, paragraphs, splice, text_lines, text_of
from tehon.documents.sections import heading_key

_BULLET = re.compile(r"(?<!\S)[-+*](?= )")
_STRONG = re.compile(r"(?<![*\w])\*\*([^*_]+)\*\*(?![*\w])")
_HEADING = re.compile(r"#+\s+")


def rendering(lines: Sequence[str]) -> str:
    """The HTML, with each run of spaces as one: a browser shows them so."""
    return " ".join(pyromark.html("\n".join(lines), options=pyromark.Options.ENABLE_TABLES).split())


def _if_unseen(job: Job, edits: list[Edit]) -> Change | None:
    """The edits, provided that the page renders as it did."""
    change = Change(edits)
    body = slice(job.document.front.end, None)
    copy = apply("", job.document, change, "").document
    return change if edits and rendering(copy.lines[body]) == rendering(job.document.lines[body]) else None


def crlf(job: Job) -> Change | None:
    return None if "\r" in job.document.text else Change((), newline="\r\n")


def rewrapped_lines(job: Job) -> Change | None:
    """Breaks only at spaces: a break between two Japanese characters may show as a space."""
    width = job.rng.choice((60, 72, 80, 100)) // (1 if job.document.language == "en" else 2)
    edits = []
    for block in paragraphs(job.document):
        old = text_of(job.document, block)
        text = " ".join(line.strip(" ") for line in old)
        glued = "".join(
            HIDDEN if (a, b) == (" ", HIDDEN) else a for a, b in zip(text, mask(text), strict=True)
        )
        wrapped = textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False)
        new = [line.replace(HIDDEN, " ") for line in wrapped]
        if new != old and rendering(new) == rendering(old):
            edits.append(Edit(block.line, block.end, new, marked=False))
    return _if_unseen(job, edits)


def bullet_markers(job: Job) -> Change | None:
    lines = text_lines(job.document, "list")
    items = [(n, line, m) for n, line in lines if (m := _BULLET.match(line, len(line) - len(line.lstrip())))]
    marker = "*" if items and items[0][2][0] == "-" else "-"
    return _if_unseen(job, [Edit(n, n, [splice(line, m, marker)], marked=False) for n, line, m in items])


def emphasis_markers(job: Job) -> Change | None:
    edits = []
    for number, line in text_lines(job.document, "paragraph", "list"):
        new = line
        for match in _STRONG.finditer(mask(line)):
            new = splice(new, match, f"__{line[match.start(1) : match.end(1)]}__")
        if new != line:
            edits.append(Edit(number, number, [new], marked=False))
    return _if_unseen(job, edits)


def renumbered_headings(job: Job) -> Change | None:
    """Adds or drops the numbers. Where something refers to them, only their final dot changes."""
    document = job.document
    sections = [s for s in document.sections if s.level > 1 and _HEADING.match(document.lines[s.line - 1])]
    lines = {section.line: document.lines[section.line - 1] for section in sections}
    numbered = {number: match for number, line in lines.items() if (match := NUMBERED.match(line))}
    new = {}
    if cited_numbers(document) or linked(document, sections, job.donors):
        dot = "" if any(match[3] for match in numbered.values()) else "."
        new = {n: splice(lines[n], m, f"{m[1]}{m[2]}{dot} ") for n, m in numbered.items()}
    elif numbered:
        # A numbering that only subsections have is an order of steps or cases: it means something.
        if sections[0].level == min(s.level for s in sections if s.line in numbered):
            new = {n: splice(lines[n], m, m[1]) for n, m in numbered.items()}
    else:
        level = min((section.level for section in sections), default=0)
        for count, section in enumerate((s for s in sections if s.level == level), 1):
            if heading_key(f"{count}. {section.title}") != section.key:
                return None  # it is numbered in some other way
            new[section.line] = _HEADING.sub(rf"\g<0>{count}. ", lines[section.line], count=1)
    return Change([Edit(n, n, [line], marked=False) for n, line in new.items()]) if new else None
