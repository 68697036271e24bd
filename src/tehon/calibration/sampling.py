"""Choosing the documents, and spreading defects and controls evenly over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from math import ceil
from random import Random

from msgspec import Struct

from tehon.calibration.edits import Seeded
from tehon.calibration.seeding import CONTROLS, seed
from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.references.choose import Chooser
from tehon.workflows.results import Problem
from tehon.workflows.workspace import Workspace

# Each original costs a judge one more plan, while intervals narrow with the number of documents.
_CASES_A_DOCUMENT = 3.5
# How far to look: for a document that a defect fits, and for a reference or donor outside the sample.
_FURTHER_DOCUMENTS = 40
_PEERS = 8


class Case(Struct, frozen=True):
    original: Document
    seeded: Seeded
    reference: Document | None
    donor: str | None

    @property
    def control(self) -> bool:
        return self.seeded.name in CONTROLS


@dataclass
class _Host:
    document: Document
    cases: list[Case] = field(default_factory=list)
    tried: set[str] = field(default_factory=set)


class Sampler:
    """With no `chooser`, only the rules are measured: cases then need no reference and share no original."""

    def __init__(self, workspace: Workspace, number: int, chooser: Chooser | None) -> None:
        self.problems: list[Problem] = []
        self._workspace = workspace
        self._corpus = workspace.corpus
        self._seed = number
        self._chooser = chooser
        self._hosts: list[_Host] = []
        self._spare: list[_Host] = []
        self._references: dict[str, Document | None] = {}
        self._lenders: set[str] = set()
        self._unread = self._sound_documents()

    def draw(self, defects: Sequence[str], size: int) -> list[Case]:
        """Fewer than `size` where the documents have no more room: each takes each defect once."""
        controls = ceil(size / 3)
        wanted = ceil((size + controls) / _CASES_A_DOCUMENT) if self._chooser else size
        self._hosts = list(islice(self._unread, wanted))
        seeded = self._spread(defects, size)
        self._spread(list(CONTROLS), ceil(seeded / 3))
        return [case for host in sorted(self._hosts, key=lambda it: it.document.path) for case in host.cases]

    def _sound_documents(self) -> Iterator[_Host]:
        corpus, pinned = self._corpus, self._chooser and self._chooser.pinned
        paths = [it for it in corpus.selected if corpus.is_good(it) and not (pinned and pinned.path == it)]
        self._rng("documents").shuffle(paths)
        if self._chooser:  # Those that can have a reference come first.
            kind = pinned and corpus.kind_of(pinned.path)
            paths.sort(key=lambda it: corpus.kind_of(it) != kind if kind else not corpus.good_peers(it))
        for path in paths:
            try:
                document = corpus.document(path)
            except FileError as error:
                self.problems.append(Problem.of(path, error))
                continue
            found = (*self._workspace.found(document), *self._workspace.capping(document))
            if not any(finding.serious for finding in found):
                yield _Host(document)

    def _spread(self, names: Sequence[str], size: int) -> int:
        turns, made = self._rng("turns").sample(names, len(names)), 0
        while turns and made < size:
            name = turns.pop(0)
            if self._place(name):
                turns.append(name)
                made += 1
        return made

    def _place(self, name: str) -> bool:
        def load(host: _Host) -> tuple[int, int]:
            return sum(case.control == (name in CONTROLS) for case in host.cases), len(host.cases)

        further = () if name in CONTROLS else self._further()
        for host in chain(sorted(self._hosts, key=load), further):
            if name not in host.tried:
                host.tried.add(name)
                if case := self._case(name, host.document):
                    host.cases.append(case)
                    if host in self._spare:
                        self._spare.remove(host)
                        self._hosts.append(host)
                    return True
        return False

    def _further(self) -> Iterator[_Host]:
        self._spare += islice(self._unread, _FURTHER_DOCUMENTS - len(self._spare))
        yield from sorted(self._spare, key=lambda host: host.document.path in self._lenders)

    def _case(self, name: str, document: Document) -> Case | None:
        expected = [it.key for it in self._corpus.norm_for(document).sections if it.expected]
        related = [it for it in map(self._corpus.consult, self._corpus.related(document.path)) if it]
        lent = name == "foreign-section"
        attempts = ([donor] for donor in self._donors(document)) if lent else [related]
        for donors in attempts:
            seeded = seed(
                name, document, self._rng(name, document.path), donors=donors, sections=expected or None
            )
            # A judge never sees line ends, so such a control would pass without being put to it.
            if seeded and not (self._chooser and seeded.document.visible == document.visible):
                case = Case(document, seeded, self._reference(document), donors[0].path if lent else None)
                self._lenders.update(
                    filter(None, (case.donor, case.reference.path if case.reference else None))
                )
                return case
        return None

    def _sampled(self) -> set[str]:
        return {host.document.path for host in self._hosts}

    def _reference(self, document: Document) -> Document | None:
        if self._chooser and document.path not in self._references:
            sampled, drawn = self._sampled(), self._chooser.choose(document.path, _PEERS)
            self._references[document.path] = min(drawn, key=lambda it: it.path in sampled, default=None)
        return self._references.get(document.path)

    def _donors(self, document: Document) -> Iterator[Document]:
        """None that the plan shows: the judge would see where the section came from."""
        reference, sampled = self._reference(document), self._sampled()
        shown = {*self._corpus.related(document.path), reference.path if reference else ""}
        peers = [path for path in self._corpus.good_peers(document.path) if path not in shown]
        self._rng("donors", document.path).shuffle(peers)
        peers.sort(key=lambda path: (path in sampled, path in self._lenders))
        return filter(None, map(self._corpus.consult, peers[:_PEERS]))

    def _rng(self, *purpose: str) -> Random:
        return Random(" ".join((str(self._seed), *purpose)))
