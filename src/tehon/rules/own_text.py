"""How much of a document is its own: repeating or copying text fills no gap."""

import re
from collections import Counter
from typing import Literal

from tehon.documents.passages import Passage, between
from tehon.documents.sections import Section
from tehon.rules.subject import Subject

_SENTENCE = re.compile(r"[^.!?。！？]{9,}")

# What is discounted besides repetition: nothing, borrowed text, or all text that another document has.
Discount = Literal["repeated", "borrowed", "shared"]


def is_borrowed(subject: Subject, passage: Passage) -> bool:
    """Other documents have it too, and it is not in its rightful place."""
    shared = subject.shared.get(passage.mark)
    if shared is None:
        return False
    # Good documents rightly share a licence. A draft with a good one's text copied it, unless it is older.
    older = "" < subject.corpus.summaries[shared.example].date < subject.summary.date
    rightful = shared.good >= 2 or (subject.good and not shared.good and not older)
    return not (rightful and has_it_there(subject, passage, shared.example))


def came_first(subject: Subject, passage: Passage) -> bool:
    """Of two drafts with the same text, the earlier is taken for the original."""
    shared = subject.shared[passage.mark]
    earlier = "" < subject.summary.date < subject.corpus.summaries[shared.example].date
    return earlier and shared.others == 1 and not shared.good


def has_it_there(subject: Subject, passage: Passage, path: str) -> bool:
    """The other document has the passage under the same heading."""
    other = subject.corpus.consult(path)
    if other is None:
        return True
    lines = subject.corpus.once(("lines", path), lambda: {p.mark: p.line for p in other.passages})
    ours, theirs = subject.document.section_at(passage.line), other.section_at(lines.get(passage.mark, 1))
    return (ours and ours.key) == (theirs and theirs.key)


def other_place(subject: Subject, section: Section) -> str:
    """Where else the largest passage that is not the section's own stands, in words."""
    inside = between(subject.document.passages, section.line, section.end)
    for passage in sorted(inside, key=lambda passage: -passage.size):
        if copies := subject.copies.get(passage.mark):
            return subject.say("on_line", line=next(c.line for c in copies if c.line != passage.line))
        if is_borrowed(subject, passage):
            return subject.say("in_file", path=subject.shared[passage.mark].example)
    return subject.say("on_line", line=inside[0].line)  # a paragraph repeats its own sentences


def own_size(subject: Subject, line: int, end: int, enough: float, discount: Discount = "borrowed") -> int:
    """The size of the original text on these lines. Counting stops at `enough`."""
    document = subject.document
    size = 0
    for passage in between(document.passages, line, end):
        # Text that is repeated outside these lines fills neither place, and within them counts once.
        copies = subject.copies.get(passage.mark)
        if copies and (copies[0].line != passage.line or copies[-1].line > end):
            continue
        if passage.mark in subject.shared and (
            discount == "shared" or (discount == "borrowed" and is_borrowed(subject, passage))
        ):
            continue
        size += passage.size
        if passage.kind == "paragraph":
            size -= _said_again("".join(document.visible[passage.line - 1 : passage.end]))
        if size >= enough:
            break
    return max(size, 0)


def _said_again(text: str) -> int:
    """The size of a paragraph's repeated sentences. One that is padded so starts or ends with one."""
    if text.count(text[:10]) < 2 and text.count(text[-10:]) < 2:
        return 0
    counts = Counter(_SENTENCE.findall(text.replace(" ", "")))
    return sum((len(sentence) + 1) * (count - 1) for sentence, count in counts.items())
