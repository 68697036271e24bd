"""The two viewpoints that SpecDojo decides in code."""

import re
from collections.abc import Callable, Iterator

from tehon.documents.document import Document
from tehon.findings import Finding
from tehon.specdojo.layout import NAMESPACE
from tehon.wording import Language, say

# What is wrong, the line, and the sentence that says so.
_Defects = Iterator[tuple[str, int, str]]
_UNSETTLED = re.compile("_TODO_|_ASSUMPTION_")


def _structure(document: Document, language: Language) -> _Defects:
    keys = document.front.data.get(NAMESPACE)
    for key in ("id", "type", "status"):
        value = keys.get(key) if isinstance(keys, dict) else None
        if not isinstance(value, str) or not value.strip():
            yield key, document.first_line, say(language, "specdojo.missing_key", key=key)
    if not any(section.level == 1 for section in document.sections):
        yield "title", document.first_line, say(language, "specdojo.missing_title")


def _unsettled(document: Document, language: Language) -> _Defects:
    for number in range(document.front.end + 1, len(document.lines) + 1):
        if match := _UNSETTLED.search(document.visible[number - 1]):
            yield "marker", number, say(language, "specdojo.unsettled", marker=match[0])
            return


CHECKS: dict[str, tuple[str, Callable[[Document, Language], _Defects]]] = {
    "vp-arc-document-structure": ("specdojo-structure", _structure),
    "vp-qe-config-validity": ("specdojo-unsettled", _unsettled),
}


def check(viewpoint: str, document: Document, language: Language) -> Iterator[Finding]:
    rule, find = CHECKS[viewpoint]
    for cause, line, message in find(document, language):
        yield Finding(
            rule=rule,
            viewpoint=viewpoint,
            severity="major",
            line=line,
            quote=document.quote(line),
            message=message,
            cause=cause,
        )
