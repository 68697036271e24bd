"""A document's last grade, wherever it is kept: tehon's record, SpecDojo's sidecar, or inline."""

from msgspec.structs import replace

from tehon.documents.anchors import Anchors
from tehon.documents.document import Document
from tehon.findings import Finding
from tehon.grades.carry import relocate
from tehon.grades.grade import Judgement
from tehon.inline.read import read_inline
from tehon.rubrics.rubric import Rubric
from tehon.rules.dismissals import is_dismissed
from tehon.specdojo.counterparts import COUNTERPARTS
from tehon.specdojo.sidecar import read_sidecar
from tehon.specdojo.stored import Stored
from tehon.workflows.workspace import Workspace


def other_grades(workspace: Workspace, document: Document) -> list[Stored]:
    """Those outside .tehon/."""
    project = workspace.project
    sidecar = read_sidecar(project, document) if project else None
    inline = read_inline(document, project.graded_as(document) if project else None)
    return [stored for stored in (sidecar, inline) if stored]


def last_grade(workspace: Workspace, document: Document) -> Stored | None:
    if record := workspace.store.get(document):
        current = record.judgement.conditions.text_hash == document.text_hash
        return Stored(judgement=record.judgement, score=record.score, verdict=record.verdict, current=current)
    stored = max(other_grades(workspace, document), key=lambda it: it.judgement.graded_at, default=None)
    if stored is None:
        return None
    # These forms do not say which sections have changed, so their findings stand where they are now.
    anchors = Anchors(document)
    findings = tuple(replace(it, anchor=anchors.of(it.line)) for it in stored.judgement.findings)
    return replace(stored, judgement=replace(stored.judgement, findings=findings))


def earlier_findings(workspace: Workspace, document: Document, last: Judgement | None) -> tuple[Finding, ...]:
    """At today's lines, each under a viewpoint of today's rubric."""
    rubric = workspace.rubric(document)
    return tuple(
        replace(finding, viewpoint=_viewpoint(finding.viewpoint, rubric))
        for finding in relocate(last.findings if last else (), document)
        if not is_dismissed(workspace.corpus, document, finding)
    )


def _viewpoint(name: str, rubric: Rubric) -> str:
    known = [viewpoint.id for viewpoint in rubric.judged]
    theirs = (old for old, ours in COUNTERPARTS.items() if ours == name)
    return next((it for it in (name, COUNTERPARTS.get(name), *theirs) if it in known), known[0])
