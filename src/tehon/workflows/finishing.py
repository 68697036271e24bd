"""The last step for each document: write the grade where it was asked for, and give the result."""

from dataclasses import dataclass, field
from typing import Literal

from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.grades.grade import Grade, Judgement
from tehon.grades.history import steps
from tehon.records.record import Record
from tehon.references.compare import notes_from
from tehon.workflows.results import DocumentResult, Problem
from tehon.workflows.workspace import Workspace


@dataclass
class Finisher:
    workspace: Workspace
    inline: bool = False
    sidecar: bool = False
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def as_asked(
        cls, workspace: Workspace, *, inline: bool | None, sidecar: bool, dry_run: bool
    ) -> "Finisher":
        """Where `inline` is not given, tehon.toml decides. A dry run writes nothing."""
        inline = workspace.corpus.config.inline if inline is None else inline
        return cls(workspace, inline and not dry_run, sidecar and not dry_run)

    def require_sidecar_rubric(self, document: Document) -> None:
        if self.sidecar and not self.workspace.specdojo_rubric(document):
            raise UsageError(
                f"--sidecar needs a SpecDojo viewpoints file with a `grade_rubric`, and {document.path} "
                "is not graded under one. Leave the flag out."
            )

    def finish(
        self,
        document: Document,
        judgement: Judgement | None,
        record: Record | None,
        source: Literal["judged", "stored"],
        reference: Document | None = None,
    ) -> DocumentResult:
        """`reference` is the one chosen for this run. A judgement names its own."""
        workspace = self.workspace
        language = workspace.language(document)
        recorded = judgement.conditions.reference if judgement else None
        if judgement:
            reference, notes = workspace.reference_of(judgement.conditions), []
        else:
            notes = notes_from(reference, document, workspace.found(document), language) if reference else []
        grade = workspace.grade(document, judgement, notes)
        if grade.score is not None:
            try:
                document, grade = self._write(document, grade, judgement)
            except FileError as error:
                self.problems.append(Problem.of(document.path, error))
        return DocumentResult(
            document=document,
            kind=workspace.corpus.kind_of(document.path).name,
            status=workspace.corpus.status_of(document.path),
            language=language,
            rubric=workspace.rubric(document, language),
            grade=grade,
            reference=reference.name if reference else recorded,
            reference_document=reference,
            source=source if judgement else None,
            stale=bool(record) and not judgement and not workspace.current(document, record),
            history=steps(record.entries) if record else (),
        )

    def _write(self, document: Document, grade: Grade, judgement: Judgement | None) -> tuple[Document, Grade]:
        """The document and its grade, with the lines that they have afterwards."""
        from tehon.inline.save import save
        from tehon.inline.write import with_grade
        from tehon.specdojo.sidecar import write_sidecar

        workspace, project = self.workspace, self.workspace.project
        encoding = workspace.corpus.config.encoding
        # A template's front matter may be no YAML until it is filled in, and can then hold no grade.
        if self.inline and (document.front.syntax or not document.front.end):
            target = project.graded_as(document) if project else None
            criteria = project.done_criteria(document.path) if project else ()
            text = with_grade(document, grade, target, criteria, workspace.corpus.codec_of(document.path))
            if save(workspace.root, document, text, encoding):
                document = Document(document.path, text)
                grade = workspace.grade(document, judgement)
        if self.sidecar and project:
            write_sidecar(project, document, grade, encoding)
        return document, grade
