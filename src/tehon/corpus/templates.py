"""Templates and rulebooks: the outline that one states, and which kind a template is for."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from posixpath import commonpath, dirname

from msgspec import Struct

from tehon.corpus.kinds import home
from tehon.corpus.summary import Summary, outline
from tehon.corpus.vocabulary import pattern
from tehon.documents.document import Document
from tehon.documents.sections import Section, bare_title, heading_key
from tehon.specdojo import layout

_BLANK = re.compile(
    r"\{(?![#{%:])[^}]*\}|^\[[^],]+ [^],]+\]$|<(?!/?(?:a|b|br|p|img|sub|sup|details|summary|https?)\b)[^>]*>"
    r"|\b_[A-Z]+_[A-Z_]+|\b(?:N{4,}|X{3,}|YYYY)\b"
)
_ASIDE = re.compile(r"[(（][^)）]*[)）]|`[^`]*`")


def is_blank(text: str) -> bool:
    """It holds something to be replaced, such as "{title of option 1}"."""
    return bool(_BLANK.search(_ASIDE.sub("", text[:1000]).strip()))


class StatedSection(Struct, frozen=True):
    key: str
    title: str
    required: bool
    # Said to be optional, as against a subsection that is merely not insisted on.
    optional: bool = False


class Outline(Struct, frozen=True, cache_hash=True):
    """`source` is the path of the template or rulebook that states it."""

    source: str
    sections: tuple[StatedSection, ...]
    by_rulebook: bool = False
    # It is for the documents whose names start so.
    scope: str = ""


def template_outline(template: Document) -> Outline:
    sections = list(outline(template).values())
    top = min((section.level for section in sections), default=0)
    stated = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        if not is_blank(section.title):
            optional = _is_optional(template, section, following)
            stated.append(
                StatedSection(
                    section.key, bare_title(section.title), section.level == top and not optional, optional
                )
            )
    return Outline(template.path, tuple(stated))


def _is_optional(template: Document, section: Section, following: Section | None) -> bool:
    """Said in the heading, in a comment directly above it, or in the first words below it."""
    lines = template.lines
    end = min(section.end, following.line - 1) if following and following.line > section.line else section.end
    if end < len(lines) and end > section.line + 1 and lines[end - 1].lstrip().startswith("<!--"):
        end -= 1  # that comment is about the next heading
    above = lines[section.line - 2] if section.line > 1 else ""
    above = above if above.lstrip().startswith("<!--") else ""
    below = " ".join(" ".join(lines[section.line : end]).split())[:200]
    return bool(
        pattern("optional_in_heading").search(lines[section.line - 1])
        or pattern("optional_in_text").search(above)
        or pattern("optional_in_text").search(below)
    )


def rulebook_outlines(rulebook: Document) -> list[Outline]:
    outlines = []
    for scope, table in layout.outline_tables(rulebook):
        rows = [(title, required) for title, required in table if not is_blank(title)]
        stated = (
            StatedSection(heading_key(title), bare_title(title), required, not required)
            for title, required in rows
        )
        outlines.append(Outline(rulebook.path, tuple(stated), by_rulebook=True, scope=scope))
    return outlines


def choose_template(
    members: Sequence[str], templates: Sequence[str], summaries: Mapping[str, Summary]
) -> tuple[str, str] | None:
    """The template whose headings the documents use most, and the reason for the choice."""
    counts = Counter(section.key for path in members for section in summaries[path].sections)
    folder = commonpath([home(path) for path in members])
    best: tuple[float, str, str] | None = None
    for template in templates:
        sections = summaries[template].sections
        top = min((section.level for section in sections), default=0)
        keys = [section.key for section in sections if section.level == top]
        used = sum(counts[key] * 3 >= len(members) for key in keys)
        near = folder in (home(template), dirname(home(template))) and bool(folder)
        if used >= (1 if near else 2) and used * (4 if near else 2) >= len(keys):
            fit = sum(counts[key] for key in keys) / len(members) * used / len(keys) + near
            if best is None or fit > best[0]:
                best = fit, template, f"{used} of its {len(keys)} headings are common in this kind"
    return best[1:] if best else None
