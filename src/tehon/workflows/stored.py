"""Working with stored grades: select by them, check them, trace them, take them out of documents."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.grades.history import Step, steps
from tehon.inline.save import save
from tehon.inline.strip import without_grade
from tehon.records.store import GRADES
from tehon.wording import Language
from tehon.workflows.earlier import other_grades
from tehon.workflows.filters import Filters
from tehon.workflows.results import Problem
from tehon.workflows.selection import Selection
from tehon.workflows.workspace import Workspace


class Listing(Struct, frozen=True):
    paths: tuple[str, ...]
    errors: tuple[Problem, ...]


class Validation(Struct, frozen=True):
    """`errors` are documents that could not be read, `problems` what is wrong with the `checked` grades."""

    checked: int
    problems: tuple[Problem, ...]
    errors: tuple[Problem, ...]
    warnings: tuple[str, ...]


class History(Struct, frozen=True):
    path: str
    language: Language
    steps: tuple[Step, ...]


def _selection(
    paths: tuple[str | Path, ...], root: str | Path | None, filters: Filters | None
) -> tuple[Workspace, Selection]:
    filters = filters or Filters()
    workspace = Workspace(paths, root, project=filters.project)
    return workspace, Selection(workspace, filters)


def select(*paths: str | Path, root: str | Path | None = None, filters: Filters | None = None) -> Listing:
    """The sorted paths of the documents that meet the filters."""
    _, selection = _selection(paths, root, filters)
    return Listing(tuple(document.path for document in selection.documents()), tuple(selection.problems))


def strip(*paths: str | Path, root: str | Path | None = None, filters: Filters | None = None) -> Listing:
    """Remove inline grades and finding comments. Gives the paths that changed."""
    workspace, selection = _selection(paths, root, filters)
    changed = []
    for document in selection.documents():
        try:
            if save(workspace.root, document, without_grade(document), workspace.corpus.config.encoding):
                changed.append(document.path)
        except FileError as error:
            selection.problems.append(Problem.of(document.path, error))
    return Listing(tuple(changed), tuple(selection.problems))


def history(path: str | Path, *, root: str | Path | None = None) -> History:
    """Each stored score, oldest first, and what differed from the one before."""
    workspace = Workspace([path], root)
    document = workspace.only_document("history")
    record = workspace.store.get(document)
    return History(document.path, document.language, steps(record.entries) if record else ())


def validate(
    *paths: str | Path, root: str | Path | None = None, filters: Filters | None = None
) -> Validation:
    """Check the stored grades, in every form, against the documents as they are now."""
    workspace, selection = _selection(paths, root, filters)
    checked, problems, in_use = 0, [], set()
    for document in selection.documents():
        try:
            record = workspace.store.get(document)
            in_use.add(id(record))
            checked += bool(record or other_grades(workspace, document))
            problems += [Problem(document.path, it) for it in dict.fromkeys(_faults(workspace, document))]
        except FileError as error:
            problems.append(Problem.of(document.path, error))
    warnings = []
    whole_root = filters in (None, Filters()) and set(workspace.corpus.selected) >= set(
        workspace.corpus.paths
    )
    for file in workspace.store.strays:
        try:
            record = workspace.store.read(file)
            if whole_root and id(record) not in in_use and not workspace.store.is_out_of_sight(record):
                warnings.append(f"{GRADES}/{file}: its document, {record.path}, is gone. Delete the record.")
        except FileError as error:
            problems.append(Problem.of(file, error))
    return Validation(checked, tuple(problems), tuple(selection.problems), tuple(warnings))


def _faults(workspace: Workspace, document: Document) -> Iterator[str]:
    others = other_grades(workspace, document)
    judgements = [stored.judgement for stored in others]
    for stored in others:
        yield from stored.problems
    if record := workspace.store.get(document):
        judgements.append(record.judgement)
        if record.judgement.conditions.text_hash != document.text_hash:
            yield "the stored grade is stale: the text has changed since. Grade it again."
        elif not workspace.current(document, record):
            yield "the stored grade is stale: the rubric has changed since. Grade it again."
    named = {judgement.conditions.reference: judgement.conditions for judgement in judgements}
    for name, conditions in named.items():
        if name and not workspace.reference_of(conditions):
            yield f"its reference, {name}, no longer resolves. Restore it, or grade again."
