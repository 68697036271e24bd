"""The plan as a value."""

from dataclasses import dataclass
from functools import cached_property

import msgspec

from tehon.corpus.norm import Norm
from tehon.documents.document import Document
from tehon.files import digest
from tehon.findings import Finding
from tehon.rubrics.rubric import Criterion, Rubric, Viewpoint
from tehon.wording import Language


@dataclass(frozen=True)
class Source:
    """A related file: Markdown, YAML or JSON. `lines` are what a judge may see of it."""

    path: str
    lines: list[str]
    text_hash: str
    has_hidden_text: bool = False

    @classmethod
    def of(cls, document: Document) -> "Source":
        hidden = document.visible != document.lines
        return cls(document.path, document.visible, document.text_hash, hidden)


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`viewpoints` are those to answer, `found` is what the rules found, `earlier` what judges did."""

    document: Document
    kind: str
    language: Language
    rubric: Rubric
    viewpoints: tuple[Viewpoint, ...]
    related: tuple[Source, ...] = ()
    reference: Document | None = None
    norm: Norm | None = None
    found: tuple[Finding, ...] = ()
    earlier: tuple[Finding, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    # The repository's, in which a reply may be saved.
    encoding: str = "utf-8"

    @cached_property
    def id(self) -> str:
        """Leaves out `found`, whose counts move with other documents while a reply is being written."""
        asked = (self.language, self.rubric, self.viewpoints, self.earlier, self.criteria)
        return digest(
            self.document.path,
            *self.document.visible,
            f"{self.reference.name} {self.reference.text_hash}" if self.reference else "",
            *(source.text_hash for source in self.related),
            msgspec.json.encode(asked).decode(),
        )[:12]
