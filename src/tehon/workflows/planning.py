"""Writing plan files, for any agent to answer."""

import os
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, NoRoom
from tehon.files import digest, write_bytes
from tehon.grades.grade import ReferenceView
from tehon.plans.markdown import by_path, embedded, fit_embedded
from tehon.plans.material import DEFAULT_CONTEXT
from tehon.plans.plan import Plan, Source
from tehon.records.record import file_stem
from tehon.records.runs import SavedPlan
from tehon.references.choose import References
from tehon.wording import Language
from tehon.workflows.earlier import earlier_findings, last_grade
from tehon.workflows.filters import Filters
from tehon.workflows.preparing import conditions_for, make_chooser, make_plan
from tehon.workflows.results import Problem
from tehon.workflows.selection import Selection
from tehon.workflows.workspace import Workspace

# In tokens. Twice the default, as the estimate is at its highest for Japanese.
_EMBEDDED_BUDGET = 2 * DEFAULT_CONTEXT


class Planned(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The paths are relative to the root. That of a plan outside it is absolute."""

    document: str
    plan: str
    reference: str | None = None
    viewpoints: tuple[str, ...]
    id: str


class Plans(Struct, frozen=True):
    root: Path
    plans: tuple[Planned, ...]
    errors: tuple[Problem, ...]
    warnings: tuple[str, ...]


def plan(
    *paths: str | Path,
    root: str | Path | None = None,
    out: str | Path | None = None,
    embed_documents: bool = False,
    references: References | None = None,
    filters: Filters | None = None,
    fresh: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
) -> Plans:
    """Write one plan for each document, into `out` or under .tehon/runs/."""
    references, filters = references or References(), filters or Filters()
    workspace = Workspace(paths, root, project=filters.project, language=language)
    chooser = make_chooser(workspace, references, references.new_seed())
    selection = Selection(workspace, filters, pinned=chooser.pinned)
    folder = Path(os.path.realpath(out)) if out else None
    writer = _Writer(workspace, folder, embed_documents, references.view)
    plans = []
    for document in selection.documents(progress=progress):
        try:
            stored = None if fresh else last_grade(workspace, document)
            earlier = earlier_findings(workspace, document, stored.judgement if stored else None)
            reference = chooser.one(document.path)
            plans.append(writer.write(make_plan(workspace, document, reference, earlier), fresh=fresh))
        except FileError as error:
            selection.problems.append(Problem.of(document.path, error))
    warnings = (*workspace.corpus.warnings, *chooser.warnings, *writer.warnings)
    return Plans(workspace.root, tuple(plans), tuple(selection.problems), warnings)


class _Writer:
    def __init__(
        self, workspace: Workspace, out: Path | None, embed: bool, view: ReferenceView | None
    ) -> None:
        self.warnings: list[str] = []
        self._workspace = workspace
        self._out = out
        self._embed = embed
        self._view = view

    def write(self, plan: Plan, *, fresh: bool) -> Planned:
        document = plan.document
        self_contained = self._embedded(plan) if self._embed else None
        text, view = self_contained or (self._by_path(plan), "full")
        conditions = conditions_for(self._workspace, document, plan.reference)
        self._workspace.runs.save_plan(
            SavedPlan(
                id=plan.id,
                document=document.name,
                path=document.path,
                text=document.text,
                conditions=replace(conditions, reference_view=view if plan.reference else None),
                earlier=plan.earlier,
                fresh=fresh,
                saved_at=time.time(),
            )
        )
        return Planned(
            document=document.path,
            plan=self._save(self._place(plan, "plan.md"), text),
            reference=plan.reference.path if plan.reference else None,
            viewpoints=tuple(viewpoint.id for viewpoint in plan.viewpoints),
            id=plan.id,
        )

    def _embedded(self, plan: Plan) -> tuple[str, ReferenceView | None] | None:
        with suppress(NoRoom):
            material = fit_embedded(plan, _EMBEDDED_BUDGET, self._view)
            if len(material.parts) == 1:
                return embedded(plan, material, material.parts[0]), material.view
        self.warnings.append(
            f"{plan.document.path}: too long to embed, so its plan names it by path. "
            "`tehon grade --judge folder:DIR` embeds it in parts."
        )
        return None

    def _by_path(self, plan: Plan) -> str:
        documents: list[Document] = [plan.document, *([plan.reference] if plan.reference else [])]
        copies = {}
        for source in (*map(Source.of, documents), *plan.related):
            if source.has_hidden_text or self._workspace.corpus.codec_of(source.path) != "utf-8":
                copy = self._workspace.runs.place(source.path, f"{digest(*source.lines)}.txt")
                copies[source.path] = self._save(copy, "\n".join(source.lines) + "\n")
        companion = self._place(plan, "lists.txt")
        text, lists = by_path(plan, self._workspace.root.as_posix(), self._shown(companion), copies)
        if lists:
            self._save(companion, lists)
        return text

    def _place(self, plan: Plan, suffix: str) -> Path:
        if self._out is None:
            return self._workspace.runs.place(plan.document.name, f"{plan.id}.{suffix}")
        return self._out / f"{file_stem(plan.document.path).rpartition('-')[0]}-{plan.id}.{suffix}"

    def _save(self, path: Path, text: str) -> str:
        write_bytes(path, text.encode(), self._shown(path), durable=False)
        return self._shown(path)

    def _shown(self, path: Path) -> str:
        root = self._workspace.root
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
