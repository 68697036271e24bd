"""How much of a document is its own: repeating or copying text fills no gap."""

import re

from tehon.documents.passages import Passage, between
from tehon.rules.subject import Subject

_SENTENCE_END = re.compile(r"(?<=[.!?。！？])")


def is_borrowed(subject: Subject, passage: Passage) -> bool:
    """Other documents have it too, and it is not text that good ones share, as they do a licence."""
    shared = subject.corpus.sharing.of(passage.mark, subject.path)
    if not shared.others or shared.good >= 2:
        return False
    # Between a good document and drafts, the drafts did the copying.
    return shared.good == 1 or not subject.good


def own_size(subject: Subject, line: int, end: int, enough: int) -> int:
    """The size of the original text on these lines. Counting stops at `enough`."""
    document = subject.document
    size = 0
    sentences: set[str] = set()
    for passage in between(document.passages, line, end):
        if size >= enough:
            break
        # Of the copies of a passage, only the first counts.
        if subject.first_lines[passage.mark] != passage.line or is_borrowed(subject, passage):
            continue
        size += passage.size
        if passage.kind == "paragraph":
            text = "".join("".join(document.visible[passage.line - 1 : passage.end]).split())
            for sentence in _SENTENCE_END.split(text):
                size -= len(sentence) if len(sentence) > 8 and sentence in sentences else 0
                sentences.add(sentence)
    return max(size, 0)
