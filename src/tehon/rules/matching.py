"""Finding the norm's sections in a document whose writer worded the headings a little differently."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache

from tehon.corpus.norm import Norm
from tehon.documents.sections import Section, heading_key
from tehon.wording import LANGUAGES, phrases


def match_sections(norm: Norm, sections: Sequence[Section]) -> dict[str, Section]:
    own = {section.key: section for section in sections}
    matched = {wanted.key: own[wanted.key] for wanted in norm.sections if wanted.key in own}
    unmatched = [wanted for wanted in norm.sections if wanted.usual and wanted.key not in own]
    if not unmatched:
        return matched
    depth = max((section.level for section in matched.values()), default=6)
    top = min((section.level for section in matched.values()), default=depth)
    spare = [section for section in sections if section.key not in matched and section.level <= top]
    # "Rationale and alternatives" may stand for two sections, so the norm's own headings can serve too.
    joined = [section for section in matched.values() if any(word in section.title for word in _joiners())]
    for wanted in unmatched:
        like = (s for s in spare if s.key not in wanted.besides and _alike(wanted.key, s.key))
        both = (section for section in joined if wanted.key in section.key)
        if found := next(like, None) or next(both, None):
            matched[wanted.key] = found
    return matched


def _alike(wanted: str, key: str) -> bool:
    shorter, longer = sorted((wanted, key), key=len)
    if len(shorter) >= (4 if shorter.isascii() else 2) and shorter in longer:
        # "背景 / Context" is one heading in two languages.
        glossed = shorter.isascii() != longer.replace(shorter, "").isascii()
        return shorter == wanted or glossed or len(shorter) * 3 >= len(longer)
    if key in _synonyms().get(wanted, ()):
        return True
    # One changed word is a larger part of a Japanese heading.
    close = len(shorter) * 1.5 >= len(longer) and len(set(shorter) - set(longer)) <= 2 + len(shorter) // 5
    return close and SequenceMatcher(None, wanted, key).ratio() >= (0.8 if wanted.isascii() else 0.7)


@cache
def _joiners() -> list[str]:
    return [word for language in LANGUAGES for word in phrases("rules", language)["joiners"]]


@cache
def _synonyms() -> dict[str, set[str]]:
    groups = (group for language in LANGUAGES for group in phrases("rules", language)["synonyms"])
    keyed = [set(map(heading_key, group)) for group in groups]
    return {key: set().union(*(g for g in keyed if key in g)) for group in keyed for key in group}
