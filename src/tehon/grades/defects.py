"""Telling when two findings are one defect."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from tehon.findings import JUDGE, Finding, harshest

_WORD = re.compile(r"[a-z]{4,}|\d+|[ァ-ヿ]{2,}|[一-鿿]{1,2}")


@lru_cache(maxsize=4096)
def _plain(message: str) -> str:
    """Also undoes the escapes of a finding comment: full-width brackets, a dash for hyphens."""
    return " ".join(re.sub("-{2,}", "—", unicodedata.normalize("NFKC", message)).casefold().split())


@lru_cache(maxsize=4096)
def _content_words(message: str) -> frozenset[str]:
    return frozenset(word[:6] for word in _WORD.findall(_plain(message)))


def same_words(first: Finding, second: Finding) -> bool:
    return _plain(first.message) == _plain(second.message)


def likeness(first: Finding, second: Finding) -> float:
    """The share of the shorter message's content words that the other has too."""
    if same_words(first, second):
        return 1.0
    ours, theirs = _content_words(first.message), _content_words(second.message)
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 1)


def each_defect_once(findings: Sequence[Finding]) -> list[Finding]:
    """Fold a judge's finding into an earlier one on the same line that says much the same."""
    if all(finding.rule != JUDGE for finding in findings):
        return list(findings)
    kept: list[Finding] = []
    on_line: dict[int, list[int]] = {}
    for finding in findings:
        neighbours = on_line.setdefault(finding.line, [])
        twins = (index for index in neighbours if _one_defect(kept[index], finding))
        index = next(twins, None) if finding.rule == JUDGE else None
        if index is None:
            neighbours.append(len(kept))
            kept.append(finding)
        else:
            kept[index] = _fold(kept[index], finding)
    return kept


def _one_defect(first: Finding, second: Finding) -> bool:
    if second.viewpoint in (first.viewpoint, *first.also) and first.rule == JUDGE:
        # A judge that lists two findings under one viewpoint means two, however alike they read.
        return same_words(first, second)
    return likeness(first, second) >= 0.6


def _fold(first: Finding, second: Finding) -> Finding:
    viewpoints = dict.fromkeys((first.viewpoint, *first.also, second.viewpoint))
    lead = first if harshest(first.severity, second.severity) == first.severity else second
    return replace(lead, also=tuple(name for name in viewpoints if name != lead.viewpoint))
