"""One repository as a workflow sees it: documents, rubric, rule findings and stored grades."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from tehon.cores import Progress, spread
from tehon.corpus.load import open_corpus
from tehon.documents.document import Document
from tehon.errors import FileError, UsageError, as_usage_error
from tehon.findings import Finding
from tehon.grades.arithmetic import compute_grade, level_cap
from tehon.grades.carry import relocate
from tehon.grades.grade import Conditions, Grade, Judgement
from tehon.judges.settings import trusted_names
from tehon.records.record import Record
from tehon.records.runs import Runs
from tehon.records.store import Store
from tehon.rubrics.load import built_in, load_rubric
from tehon.rubrics.rubric import Rubric
from tehon.rules.check import check
from tehon.rules.dismissals import is_dismissed
from tehon.specdojo.project import open_project
from tehon.wording import LANGUAGES, Language


class Workspace:
    def __init__(
        self,
        paths: Iterable[str | Path],
        root: str | Path | None = None,
        *,
        project: str | None = None,
        language: Language | None = None,
        force_exclude: bool = False,
    ) -> None:
        self.corpus = open_corpus(
            [Path(path) for path in paths], Path(root) if root else None, force_exclude=force_exclude
        )
        self.root = self.corpus.root
        self.store = Store(self.corpus)
        self.runs = Runs(self.root)
        self.trusted_in_this_run: set[str] = set()
        self._language = language
        self._found: dict[Document, list[Finding]] = {}
        with as_usage_error():
            own, encoding = self.corpus.config.rubric, self.corpus.config.encoding
            self.project = open_project(self.root, project, encoding)
            self._own_rubric = (
                {it: load_rubric(self.root, own, it, encoding) for it in LANGUAGES} if own else None
            )

    def language(self, document: Document) -> Language:
        return self._language or document.language

    def rubric(self, document: Document, language: Language | None = None) -> Rubric:
        """In the document's own language unless told: that one's hash is what records hold."""
        language = language or document.language
        if self._own_rubric:
            return self._own_rubric[language]
        return self.specdojo_rubric(document) or built_in(language)

    def specdojo_rubric(self, document: Document) -> Rubric | None:
        return self.project.rubric_for(document) if self.project and not self._own_rubric else None

    def found(self, document: Document) -> list[Finding]:
        """What the rules find."""
        if document not in self._found:
            self._found[document] = check(document, self.corpus, self.language(document))
        return self._found[document]

    def check_all(self, documents: Sequence[Document], progress: Progress | None = None) -> None:
        """Run the rules ahead of need, so that they can share the cores."""

        def find(document: Document) -> list[Finding]:
            found = self.found(document)
            document.release()
            return found

        self._found.update(zip(documents, spread(find, documents, list[Finding], progress), strict=True))

    def capping(self, document: Document) -> list[Finding]:
        """The rule findings that cap levels. Under a SpecDojo rubric only its own code checks do."""
        if self.project and self.specdojo_rubric(document):
            return self.project.code_findings(document, self.language(document))
        return self.found(document)

    def grade(
        self, document: Document, judgement: Judgement | None = None, notes: Sequence[Finding] = ()
    ) -> Grade:
        beside = self.found(document) if self.specdojo_rubric(document) else []
        judgement = judgement and self._as_it_stands(document, judgement)
        return compute_grade(self.rubric(document), self.capping(document), judgement, [*beside, *notes])

    def _as_it_stands(self, document: Document, judgement: Judgement) -> Judgement:
        """At today's lines, and with the levels given back that dismissed findings had taken."""
        findings = relocate(judgement.findings, document)
        kept = tuple(finding for finding in findings if not is_dismissed(self.corpus, document, finding))
        lifted = {finding.viewpoint for finding in findings if finding not in kept} & judgement.levels.keys()
        levels = {name: level_cap(it for it in kept if it.viewpoint == name) for name in lifted}
        return replace(judgement, findings=kept, levels=judgement.levels | levels)

    def current(self, document: Document, record: Record | None) -> Judgement | None:
        """The stored judgement, while the text and the rubric are what it was made on."""
        if record is None:
            return None
        conditions = record.judgement.conditions
        now = (document.text_hash, self.rubric(document).hash)
        return record.judgement if (conditions.text_hash, conditions.rubric_hash) == now else None

    def is_trusted(self, judge: str) -> bool:
        """Only the user says so, never a record."""
        return judge in self.trusted_in_this_run or judge in self._trusted_names

    @cached_property
    def _trusted_names(self) -> set[str]:
        return trusted_names()

    def objection(self, path: str, *, verified: bool = False) -> str:
        """Why a good document may not be drawn as a reference, if anything: `ready` does not mean good."""
        try:
            document = self.corpus.document(path)
        except FileError as error:
            return error.cause
        judgement = None
        with suppress(FileError):
            judgement = self.current(document, self.store.get(document))
        if judgement and not self.is_trusted(judgement.conditions.judge):
            judgement = None
        grade = self.grade(document, judgement)
        if serious := next((finding for finding in grade.findings if finding.serious), None):
            return f"{serious.severity} at line {serious.line}: {serious.message}"
        return "no trusted judge has passed its current text" if verified and grade.verdict != "pass" else ""

    def reference_of(self, conditions: Conditions) -> Document | None:
        """The recorded reference: by its id or path, or by its text if it has moved."""
        if conditions.reference is None:
            return None
        named = self.corpus.find(conditions.reference) or conditions.reference
        with suppress(FileError):
            if listed := self.corpus.listed(named):
                return self.corpus.document(listed)
        return self._by_text_hash.get(conditions.reference_hash or "")

    @cached_property
    def _by_text_hash(self) -> dict[str, Document]:
        documents = {}
        for path in self.corpus.paths:
            with suppress(FileError):
                document = self.corpus.document(path)
                documents[document.text_hash] = document
        return documents

    def only_document(self, command: str) -> Document:
        if len(self.corpus.selected) != 1:
            raise UsageError(
                f"`{command}` takes one document, not {len(self.corpus.selected)}. Name the file."
            )
        return self.corpus.document(self.corpus.selected[0])
