"""The status that a document gives itself."""

import re
import unicodedata
from functools import lru_cache

from tehon.corpus.vocabulary import words
from tehon.documents.document import Document

# A status line stands in a document's head. Further down, "Status: 200" is about something else.
_HEAD_LINES = 25
_MARKUP = re.compile(r"\]\([^)]*\)|[*_`\[\]\"']")
_LABELLED = re.compile(r"\W*(\w+)\s*[:|]\W*([^|]+)")


def read_status(document: Document) -> tuple[str, bool]:
    """The status in lower case, or "", and whether it stands in the front matter."""
    labels = words("status_labels")
    for label in labels:
        if value := document.field(label):
            return plain(value), True
    if document.field("draft").lower() == "true":
        return "draft", True
    for section in document.sections[:6]:
        if section.key in labels and section.size:
            below = (passage for passage in document.passages if passage.line > section.line)
            return plain(document.visible[next(below).line - 1]), False
    for line in document.visible[document.front.end : document.front.end + _HEAD_LINES]:
        start = line[:40].lower()
        if any(label in start for label in labels):
            match = _LABELLED.match(_MARKUP.sub("", unicodedata.normalize("NFKC", line[:200])))
            if match and match[1].lower() in labels:
                return plain(match[2]), False
    return "", False


def plain(status: str) -> str:
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", status[:80])).casefold()
    return re.sub(r"^\W+", "", text).strip()


@lru_cache(maxsize=1024)
def known_status(status: str, known: tuple[str, ...]) -> str | None:
    """The longest known status that `status` starts with: "accepted on 3 May" is "accepted"."""
    fitting = (word for word in known if status.startswith(word) and not status[len(word) :][:1].isalpha())
    return max(fitting, key=len, default=None)
