"""What every rule is given: one document, and the corpus around it."""

from functools import cached_property

from msgspec import Struct

from tehon.corpus.corpus import Corpus
from tehon.corpus.norm import Norm, SectionNorm
from tehon.documents.document import Document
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
        self._language = language

    def say(self, name: str, **values: object) -> str:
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
        chosen = self.corpus.template_of(self.path)
        return self.corpus.consult(chosen[0] if chosen else None)

    def evidence(self, section: SectionNorm) -> str:
        """Why a section is called for."""
        counted = self.say("counted", count=section.count, among=section.among, kind=self.kind.name)
        if section.stated_by is None:
            return counted
        stated = self.say("stated", source=section.stated_by)
        return self.say("both", first=stated, second=counted) if section.count > 1 else stated
