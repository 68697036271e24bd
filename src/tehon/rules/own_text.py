"""How much of a document is its own: repeating or copying text fills no gap."""

import re
from collections import Counter
from typing import Literal

from tehon.documents.passages import Passage, between
from tehon.rules.subject import Subject

_SENTENCE = re.compile(r"[^.!?。！？]{9,}")

# What is discounted besides repetition: nothing, borrowed text, or all text that another document has.
Discount = Literal["repeated", "borrowed", "shared"]


def is_borrowed(subject: Subject, passage: Passage) -> bool:
    """Other documents have it too, and it is not text that good ones share, as they do a licence."""
    shared = subject.shared.get(passage.mark)
    if shared is None or shared.good >= 2:
        return False
    # Between a good document and drafts, the drafts did the copying.
    return shared.good == 1 or not subject.good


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
