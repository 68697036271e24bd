"""Gathering a document's plan, and the conditions that a grade from it would have."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from tehon.documents.document import SUFFIXES, Document, split_lines
from tehon.errors import FileError
from tehon.files import digest, inside, read_text
from tehon.findings import Finding, worst_first
from tehon.grades.grade import Conditions
from tehon.plans.plan import Plan, Source
from tehon.references.choose import Chooser, References
from tehon.rubrics.rubric import Criterion
from tehon.workflows.workspace import Workspace

# A judge is told what the rules found so that it does not repeat them. Thousands would crowd out the text.
_MOST_FOUND = 300


def make_chooser(workspace: Workspace, references: References, seed: int) -> Chooser:
    @cache
    def eligible(path: str) -> bool:
        return not workspace.objection(path, verified=references.pool == "verified")

    chooser = Chooser(workspace.corpus, references, seed, eligible)
    chooser.require_a_fit(workspace.corpus.selected)
    return chooser


def make_plan(
    workspace: Workspace, document: Document, reference: Document | None, earlier: tuple[Finding, ...] = ()
) -> Plan:
    language = workspace.language(document)
    rubric = workspace.rubric(document, language)
    related = {source.path: source for group in _related(workspace, document) for source in group}
    return Plan(
        document=document,
        kind=workspace.corpus.kind_of(document.path).name,
        language=language,
        rubric=rubric,
        viewpoints=rubric.judged,
        related=tuple(related.values()),
        reference=reference,
        norm=workspace.corpus.norm_for(document),
        found=worst_first(it for it in workspace.capping(document) if it.severity != "note")[:_MOST_FOUND],
        earlier=earlier,
        criteria=_criteria(workspace, document),
        encoding=workspace.corpus.config.encoding,
    )


def conditions_for(
    workspace: Workspace,
    document: Document,
    reference: Document | None,
    judge: str = "",
    judge_hash: str = "",
) -> Conditions:
    rubric = workspace.rubric(document)
    related, dependencies = (
        [source.text_hash for source in group] for group in _related(workspace, document)
    )
    return Conditions(
        text_hash=document.text_hash,
        rubric=rubric.id,
        rubric_hash=rubric.hash,
        judge=judge,
        judge_hash=judge_hash,
        related_hash=_hash_of(related),
        dependencies_hash=_hash_of([*dependencies, *(it.text for it in _criteria(workspace, document))]),
        reference=reference.name if reference else None,
        reference_hash=reference.text_hash if reference else None,
    )


def _hash_of(texts: list[str]) -> str:
    """Of the texts alone, so that moving a file changes nothing."""
    return digest(*sorted(texts)) if texts else ""


def _criteria(workspace: Workspace, document: Document) -> tuple[Criterion, ...]:
    return workspace.project.done_criteria(document.path) if workspace.project else ()


def _related(workspace: Workspace, document: Document) -> tuple[list[Source], list[Source]]:
    """Related documents, and those that its catalog entry depends on."""
    dependencies = workspace.project.dependencies(document.path) if workspace.project else []
    return _sources(workspace, workspace.corpus.related(document.path)), _sources(workspace, dependencies)


def _sources(workspace: Workspace, paths: Iterable[str]) -> list[Source]:
    sources = []
    for path in paths:
        with suppress(FileError):  # It has its own error when it is graded.
            if path.lower().endswith(SUFFIXES):
                sources.append(Source.of(workspace.corpus.document(path)))
            else:
                text = read_text(inside(workspace.root, path), path, workspace.corpus.config.encoding)
                sources.append(Source(path, split_lines(text), digest(*text.split())))
    return sources
