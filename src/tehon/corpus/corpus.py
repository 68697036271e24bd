"""The corpus: every document under the root, and what can be learned from them together."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from posixpath import dirname
from typing import Any, TypeVar, cast

from tehon.config import Config, KindConfig
from tehon.corpus.expectation import Standing
from tehon.corpus.goodness import Goodness
from tehon.corpus.kinds import Kind, Placement, place_documents
from tehon.corpus.norm import Norm
from tehon.corpus.relations import Relations, read_data
from tehon.corpus.roles import Role, stem
from tehon.corpus.sharing import Sharing
from tehon.corpus.standard import Standard
from tehon.corpus.store import Store
from tehon.corpus.summary import Summary
from tehon.corpus.templates import Outline, choose_template, rulebook_outlines, template_outline
from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.files import composed, decode, inside, read_bytes
from tehon.specdojo.layout import GUIDING_KINDS, kata_kind
from tehon.wording import first_and_more

T = TypeVar("T")

_UNREAD = Placement(Kind("unknown", False), "stub", "it is not a readable document of this corpus")


class Corpus:
    """A snapshot. Paths are relative to the root, with `/`."""

    def __init__(
        self, root: Path, config: Config, selected: list[str], store: Store, data_files: list[str]
    ) -> None:
        self.root = root
        self.config = config
        self.selected = selected
        self.summaries = store.summaries
        self.paths = list(store.summaries)
        self._store = store
        self._remembered: dict[Hashable, Any] = {}
        self._is_good: dict[str, bool] = {}
        templates: dict[str, Role] = dict.fromkeys(config.templates, "template")
        self._placed = place_documents(self.summaries, store.roles | templates, config)
        self.members: dict[Kind, list[str]] = {}
        for path in self.paths:
            if (placement := self._placed[path]).role == "member":
                self.members.setdefault(placement.kind, []).append(path)
        self.relations = Relations(self.summaries, store.failures, data_files, root, config.encoding)
        self._data_files: dict[str, list[str]] = defaultdict(list)
        for path in data_files:
            self._data_files[dirname(path)].append(path)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work something out for the whole corpus the first time that it is asked for."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(T, self._remembered[key])

    def document(self, path: str) -> Document:
        return self._store.document(path)

    def consult(self, path: str | None) -> Document | None:
        """A document that others lean on. If it is broken, that is its own error and not theirs."""
        if path is None or path not in self.summaries:
            return None
        try:
            return self.once(("consult", path), lambda: self.document(path))
        except FileError:
            return None

    def codec_of(self, path: str) -> str:
        """What the file is saved in."""
        return self.once(
            ("codec", path),
            lambda: decode(read_bytes(inside(self.root, path), path), path, self.config.encoding)[1],
        )

    def listed(self, path: str) -> str | None:
        """The readable document at a path, whether either is spelt composed or decomposed."""
        if path in self.summaries:
            return path
        return None if path.isascii() else self._by_composed_path.get(composed(path))

    @cached_property
    def _by_composed_path(self) -> dict[str, str]:
        return {composed(path): path for path in self.paths}

    @property
    def warnings(self) -> list[str]:
        """Of unreadable documents that were not asked for, and so get no error."""
        failures = self._store.failures
        if not (unread := sorted(failures.keys() - set(self.selected))):
            return []
        return [f"{first_and_more(unread)}: left out of norms, references and plans: {failures[unread[0]]}"]

    def summary_of(self, document: Document) -> Summary:
        return self._store.summary_of(document)

    def name_of(self, path: str) -> str:
        """Its id, or its path where it has none or shares it."""
        name = self.summaries[path].id if path in self.summaries else ""
        return name if name and len(self.relations.holders(name)) == 1 else path

    def find(self, name: str) -> str | None:
        return self.relations.find(name)

    def placement(self, path: str) -> Placement:
        return self._placed.get(path, _UNREAD)

    def kind_of(self, path: str) -> Kind:
        return self.placement(path).kind

    def settings(self, kind: Kind) -> KindConfig:
        named = (
            settings for name, settings in self.config.kinds.items() if name.lower() == kind.name.lower()
        )
        return next(named, KindConfig())

    def goodness(self, kind: Kind) -> Goodness:
        def judge() -> Goodness:
            chosen = self.settings(kind).good_statuses
            chosen = self.config.good_statuses if chosen is None else chosen
            members = self.members.get(kind, [])
            return Goodness(members, self.summaries, chosen, self._data_files, self._read_data)

        return self.once(("goodness", kind), judge)

    def status_of(self, path: str) -> str:
        """In lower case; "" where it has none."""
        return self.goodness(self.kind_of(path)).status(path)[0] if path in self.summaries else ""

    def is_good(self, path: str) -> bool:
        if path not in self._is_good:
            self._is_good[path] = path in self.goodness(self.kind_of(path)).good
        return self._is_good[path]

    def standing(self, path: str) -> Standing:
        if not self.is_good(path):
            return "draft"
        return "approved" if self.status_of(path) else "merged"

    @cached_property
    def sharing(self) -> Sharing:
        members = {path: self.summaries[path] for paths in self.members.values() for path in paths}
        return Sharing(members, self.is_good, expected=len(self.selected))

    def good_peers(self, path: str) -> list[str]:
        kind = self.kind_of(path)
        if kind == Kind("template", True):
            # SpecDojo grades its templates too, against one another.
            return [other for other in self._good_templates(kind) if other != path]
        return [other for other in self.goodness(kind).good if other != path]

    def _good_templates(self, kind: Kind) -> list[str]:
        paths = (path for path in self.paths if self.kind_of(path) == kind)
        return self.once(
            "good templates", lambda: [p for p in paths if self.goodness(kind).has_good_status(p)]
        )

    def related(self, path: str) -> list[str]:
        template = self.template_of(path)
        return sorted((self.relations.related(path) | ({template[0]} if template else set())) - {path})

    def declared(self, summary: Summary, key: str) -> str | None:
        """The path of the first Markdown document that the summary names under a link key."""
        found = (self.find(name) for name in summary.declares.get(key, ()))
        return next((path for path in found if path in self.summaries), None)

    def template_of(self, path: str) -> tuple[str, str] | None:
        """The template that a document was written from, and how that is known."""
        if self.placement(path).role != "member":
            return None
        summary, kind = self.summaries[path], self.kind_of(path)
        if configured := self.settings(kind).template:
            return configured, f"`kinds.{kind.name}.template` in tehon.toml names it"
        if summary.specdojo or kata_kind(path):
            # A rulebook's own `template` is for the documents that follow it.
            rulebook = self.rulebook_of(path, summary)
            template = rulebook and self.declared(self.summaries[rulebook], "template")
            return (template, f"its rulebook, {rulebook}, names it") if template else None
        return self.once(("template", kind), lambda: self._find_template(kind))

    def template_document(self, path: str) -> Document | None:
        chosen = self.template_of(path)
        return self.consult(chosen[0]) if chosen else None

    def _find_template(self, kind: Kind) -> tuple[str, str] | None:
        def loose() -> list[str]:
            return [
                p for p in self.paths if self._placed[p].role == "template" and not self.summaries[p].specdojo
            ]

        templates = self.once("templates", loose)
        return choose_template(self.members[kind], templates, self.summaries) if templates else None

    def rulebook_of(self, path: str, summary: Summary) -> str | None:
        """The rulebook that a document follows. A recipe names one too, but only as its subject."""
        follows = summary.declares and self.kind_of(path).name not in GUIDING_KINDS
        return self.declared(summary, "rulebook") if follows else None

    def stated_outline(self, path: str, summary: Summary) -> Outline | None:
        if rulebook := self.consult(self.rulebook_of(path, summary)):
            keys = {section.key for section in summary.sections}
            outlines = self.once(("outlines", rulebook.path), lambda: rulebook_outlines(rulebook))
            outlines = [outline for outline in outlines if stem(path).startswith(outline.scope)]
            return max(outlines, key=lambda o: sum(s.key in keys for s in o.sections), default=None)
        if template := self.template_document(path):
            return self.once(("outline", template.path), lambda: template_outline(template))
        return None

    def norm_for(self, document: Document, summary: Summary | None = None) -> Norm:
        path, kind = document.path, self.kind_of(document.path)
        if self.placement(path).role != "member":
            return Norm(0)
        summary = summary or self.summary_of(document)
        rulebook = self.rulebook_of(path, summary)
        standard = self.once(("standard", kind, rulebook), lambda: self._standard(kind, rulebook))
        return standard.norm(path, summary, self.stated_outline(path, summary), self.standing(path))

    def _standard(self, kind: Kind, rulebook: str | None) -> Standard:
        """Documents under different rulebooks share no outline, though they be of one kind."""
        good = (p for p in self.goodness(kind).good if self.rulebook_of(p, self.summaries[p]) == rulebook)
        return Standard(list(good), self.summaries)

    def _read_data(self, path: str) -> dict[str, Any]:
        return read_data(self.root, path, self.config.encoding)
