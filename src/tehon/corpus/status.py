"""The status that a document gives itself."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from tehon.corpus.vocabulary import pattern, words
from tehon.documents.document import Document
from tehon.documents.sections import squeeze

# A status line stands in a document's head. Further down, "Status: 200" is about something else.
_HEAD_LINES = 25
_SECTION_LINES = 4
_MARKUP = re.compile(r"~~[^~]*~~|\[[xX]\]|\]\([^)]*\)|[*_`\[\]\"']")
_LABELLED = re.compile(r"(?:^|\|)[^\w|]*(?:[A-Z]{3} )?(\w+)\s*(?=[:|]\W*([^|]+))")
_LEADING_DATE = re.compile(r"^\d{4}[-/.年]\d\d?[-/.月]\d\d?日?\W*")


def read_status(document: Document) -> tuple[str, bool]:
    """The status in lower case, or "", and whether it stands in the front matter."""
    labels = words("status_labels")
    for label in labels:
        if value := document.field(label):
            return plain(value), True
    if document.field("draft").lower() == "true":
        return "draft", True
    stated = list(filter(None, map(_bare, _statements(document))))
    known = (text for text in stated if known_status(text, usual_statuses()))
    return next(known, stated[0] if stated else ""), False


def _statements(document: Document) -> Iterator[str]:
    """What a "Status" section opens with, labels or ticks; then what follows that label in the head."""
    labels, lines = words("status_labels"), document.visible
    for section in document.sections[:6]:
        # The heading may be in two languages.
        if section.key.startswith(labels) and not pattern("status_labels").sub("", section.key):
            below = [line for line in lines[section.line : section.end] if line.strip()][:_SECTION_LINES]
            for line in below:
                if "[ ]" not in line:
                    yield _after_label(line) or (line if line is below[0] or "[x]" in line.lower() else "")
    head = lines[document.front.end : document.front.end + _HEAD_LINES]
    for index, line in enumerate(head):
        start = line[:80].lower()
        if any(label in start for label in labels):
            yield _after_label(line)
            ruling, row, following = (*head[index + 1 : index + 4], "", "", "")[:3]
            if "|" in ruling and not squeeze(ruling) and "|" not in following:  # a table of one row
                cells = zip(line.split("|"), row.split("|"), strict=False)
                yield from (value for label, value in cells if plain(label) in labels)


def _after_label(line: str) -> str:
    pairs = _LABELLED.findall(_MARKUP.sub("", unicodedata.normalize("NFKC", line[:200])))
    return next((value for label, value in pairs if label.lower() in words("status_labels")), "")


def _bare(text: str) -> str:
    return _LEADING_DATE.sub("", plain(text))


@cache
def usual_statuses() -> tuple[str, ...]:
    return (*words("good_statuses"), *words("standing_statuses"), *words("other_statuses"))


def plain(status: str) -> str:
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", status[:80])).casefold()
    return re.sub(r"^\W+", "", text).strip()


@lru_cache(maxsize=1024)
def known_status(status: str, known: tuple[str, ...]) -> str | None:
    """The longest known status that `status` starts with: "accepted on 3 May" is "accepted"."""
    endings = ((word, status[len(word) :]) for word in known if status.startswith(word))
    fitting = (
        word for word, rest in endings if not rest[:1].isalpha() or pattern("status_endings").match(rest)
    )
    return max(fitting, key=len, default=None)
