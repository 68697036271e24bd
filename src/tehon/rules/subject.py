"""What every rule is given: one document, and the corpus around it."""

import re
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from tehon.corpus.corpus import Corpus
from tehon.corpus.norm import Norm, SectionNorm
from tehon.corpus.roles import serial
from tehon.corpus.sharing import Shared
from tehon.documents.document import Document
from tehon.documents.passages import Passage
from tehon.documents.sections import Section
from tehon.findings import Severity
from tehon.rules.matching import match_sections
from tehon.wording import Language, say


class Defect(Struct, frozen=True):
    """What a rule reports. `wording` names its message in data/rules.*.toml, which `values` fill in."""

    wording: str
    severity: Severity
    line: int
    cause: str
    values: dict[str, object] = {}


class Subject:
    def __init__(self, document: Document, corpus: Corpus, language: Language | None) -> None:
        self.document = document
        self.corpus = corpus
        self.path = document.path
        self.summary = corpus.summary_of(document)
        self.kind = corpus.kind_of(self.path)
        self.role = corpus.placement(self.path).role
        self.good = corpus.is_good(self.path)
        self.approved = corpus.standing(self.path) == "approved"
        self._language = language

    def say(self, name: str, /, **values: object) -> str:
        return say(self._language or self.document.language, f"rules.{name}", **values)

    @cached_property
    def norm(self) -> Norm:
        return self.corpus.norm_for(self.document, self.summary)

    @cached_property
    def sections(self) -> dict[str, Section]:
        """The document's sections, by the key of the norm's section that each stands for."""
        return match_sections(self.norm, self.summary.sections)

    @cached_property
    def template(self) -> Document | None:
        return self.corpus.template_document(self.path)

    @cached_property
    def shared(self) -> dict[int, Shared]:
        """The passages that other documents have too, by their mark."""
        return self.corpus.sharing.of(self.path, self.summary.marks)

    @cached_property
    def copies(self) -> dict[int, list[Passage]]:
        """The passages that stand more than once, by their mark."""
        passages = self.document.passages
        if len({passage.mark for passage in passages}) == len(passages):
            return {}
        by_mark: dict[int, list[Passage]] = {}
        for passage in passages:
            by_mark.setdefault(passage.mark, []).append(passage)
        return {mark: found for mark, found in by_mark.items() if len(found) > 1}

    @property
    def is_stranger(self) -> bool:
        """Only its folder speaks for its kind, and it has none of the outline: it may be something else."""
        return not (self.sections or self.kind.declared or serial(self.path) is not None)

    def is_expected(self, section: Section | None) -> bool:
        wanted = (norm.key for norm in self.norm.sections if norm.expected)
        return section is not None and section in map(self.sections.get, wanted)

    def key_line(self, *keys: str) -> int:
        """The front matter line that nested keys lead to, as far as they can be followed."""
        document = self.document
        line = document.text_line(document.front.line + 1)
        for key in keys:
            starts = re.compile(rf"""\s*["']?{re.escape(key)}["']?\s*[:=]""", re.IGNORECASE)
            line = next(
                (n for n in range(line, document.front.end) if starts.match(document.visible[n - 1])), line
            )
        return line

    def listed(self, titles: Iterable[str]) -> str:
        return self.say("separator").join(self.say("quoted", title=title) for title in titles)

    def evidence(self, section: SectionNorm) -> str:
        """Why a section is called for."""
        counted = self.say("counted", count=section.count, among=section.among, kind=self.kind.name)
        if section.stated_by is None:
            return counted
        stated = self.say("stated", source=section.stated_by)
        return self.say("both", first=stated, second=counted) if section.count > 1 else stated
