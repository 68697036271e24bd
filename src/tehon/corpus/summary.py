"""What the corpus needs to know of a document without reading it again."""

import re
from bisect import bisect_right

from msgspec import Struct

from tehon.corpus.placeholders import Placeholder, find_placeholders
from tehon.corpus.status import read_status
from tehon.corpus.vocabulary import pattern, words
from tehon.documents.document import Document
from tehon.documents.markdown import Link
from tehon.documents.sections import Section
from tehon.specdojo import layout

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ELSEWHERE = re.compile(r"^(?:[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[@~])|[{}<>$*]|%7B|::")
_NO_ID = re.compile(r"""[][,"'<>{}()=$]|^[\d\W]+$|^(?:_?TOC_?|id)$""")
# Shorter passages recur by chance: "None.", "Run this command:".
SHORTEST_SHARED = 12
_LONGEST_STUB = 300


class Summary(Struct, frozen=True, array_like=True, gc=False):
    id: str
    title: str
    type: str
    category: str
    status: str
    status_in_front: bool
    date: str
    keys: list[str]
    specdojo: bool
    # The ids of related documents, by front matter key.
    declares: dict[str, list[str]]
    size: int
    # Only says where the text has gone.
    stub: bool
    # One section for each heading key, without the title: see `outline`.
    sections: list[Section]
    placeholders: list[Placeholder]
    marks: list[int]
    # See `local_target`.
    links: list[str]


def summarise(document: Document) -> Summary:
    status, in_front = read_status(document)
    dates = (_DATE.match(document.field(key)) for key in words("date_keys"))
    title = title_section(document)
    return Summary(
        id=document.field("id"),
        title=title.title if title else document.field("title"),
        type="" if document.field("type").lower() in words("page_types") else document.field("type"),
        category=document.field("category"),
        status=status,
        status_in_front=in_front,
        date=next((date[0] for date in dates if date), ""),
        keys=list(document.meta),
        specdojo=layout.is_specdojo(document),
        declares=layout.declared_links(document.meta),
        size=document.size,
        stub=_is_stub(document, status),
        sections=list(outline(document).values()),
        placeholders=find_placeholders(document),
        marks=list(dict.fromkeys([it.mark for it in document.passages if it.size >= SHORTEST_SHARED])),
        links=list(dict.fromkeys(filter(None, map(local_target, document.body.links)))),
    )


def has_gap(summary: Summary, section: Section) -> bool:
    """A placeholder stands under the heading."""
    if not (marks := summary.placeholders):
        return False
    start, end = (
        bisect_right(marks, line, key=lambda mark: mark.line) for line in (section.line, section.end)
    )
    return not all(mark.mild for mark in marks[start:end])


def local_target(link: Link) -> str | None:
    """Its path, or "[[" and its id; "" within the page; None for an address or a site's own syntax."""
    target = link.target.partition("#")[0].strip()
    if link.wiki:
        if _NO_ID.search(target):
            return None
        return f"[[{target}" if target else ""
    return None if _ELSEWHERE.search(link.target) else target.partition("?")[0]


def title_section(document: Document) -> Section | None:
    """The first heading, where it is of the first level and no other is."""
    tops = [section for section in document.sections if section.level == 1]
    return tops[0] if len(tops) == 1 and tops[0] is document.sections[0] else None


def outline(document: Document) -> dict[str, Section]:
    """Sections by key. Of several with one key, the outermost and then the largest stands for all."""
    title = title_section(document)
    chosen: dict[str, Section] = {}
    for section in document.sections:
        if section.key and section is not title:
            rival = chosen.get(section.key)
            if rival is None or (section.level, -section.size) < (rival.level, -rival.size):
                chosen[section.key] = section
    return chosen


def _is_stub(document: Document, status: str) -> bool:
    if document.size > _LONGEST_STUB or len(document.sections) > 1:
        return False
    text = "\n".join(document.visible[document.front.end :])
    points_away = bool(document.body.links) or "http" in text or ".md" in text
    redirects = any(key.startswith("redirect") for key in document.meta) and not document.size
    return status == "moved" or redirects or (points_away and bool(pattern("stub_phrases").search(text)))
