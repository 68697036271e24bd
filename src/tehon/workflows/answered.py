"""Which saved plan a reply answers."""

from pathlib import Path

from tehon.answers.markers import plan_id_in
from tehon.documents.document import Document, split_lines
from tehon.errors import ReplyError, UsageError, as_usage_error
from tehon.files import exists_inside, read_text
from tehon.records.runs import RUNS, SavedPlan
from tehon.workflows.workspace import Workspace


def id_of_plan_file(root: Path, file: str | Path) -> str:
    """`file` may be relative to the root, as `plan` prints it."""
    path = Path(file) if Path(file).exists() else root / file
    with as_usage_error("--plan "):
        plan_id = plan_id_in(split_lines(read_text(path, str(file))))
    if plan_id is None:
        raise UsageError(f"--plan {file} has no PLAN line. Give a file that `tehon plan` wrote.")
    return plan_id


def plan_answered(
    workspace: Workspace,
    document: Document,
    echoed: str | None,
    chosen: str | None,
    reference: Document | None,
) -> SavedPlan | None:
    """By the id that the reply `echoed` or that was `chosen`, else by the text and `--reference`."""
    if echoed and chosen and echoed != chosen:
        raise ReplyError(f"it answers the plan {echoed}, but --plan names {chosen}. Leave --plan out.")
    plan_id = echoed or chosen
    saved = _by_id(workspace, document, plan_id) if plan_id else _by_text(workspace, document, reference)
    if saved is None:
        return None
    if saved.conditions.text_hash != document.text_hash:
        raise ReplyError(f"the document has changed since plan {saved.id}. Run `tehon plan` and ask again.")
    if saved.conditions.rubric_hash != workspace.rubric(document).hash:
        raise ReplyError(f"the rubric has changed since plan {saved.id}. Run `tehon plan` and ask again.")
    if reference and not _has_reference(saved, reference):
        shown = (
            f"the reference {saved.conditions.reference}" if saved.conditions.reference else "no reference"
        )
        raise ReplyError(f"plan {saved.id} had {shown}, not {reference.name}. Leave --reference out.")
    return saved


def _has_reference(saved: SavedPlan, reference: Document) -> bool:
    return (
        reference.name == saved.conditions.reference or reference.text_hash == saved.conditions.reference_hash
    )


def _by_id(workspace: Workspace, document: Document, plan_id: str) -> SavedPlan:
    saved = workspace.runs.plan(plan_id, document.name)
    if saved is None:
        raise ReplyError(f"plan {plan_id} is not in {RUNS}/. Apply it where it was written, or plan again.")
    moved = not exists_inside(workspace.root, saved.path)
    if saved.path != document.path and not moved:
        raise ReplyError(f"plan {plan_id} is for {saved.path}. Apply the reply to that document.")
    return saved


def _by_text(workspace: Workspace, document: Document, reference: Document | None) -> SavedPlan | None:
    plans = workspace.runs.plans_for(document.name)
    on_this_text = [it for it in plans if it.conditions.text_hash == document.text_hash]
    if not on_this_text:
        # A plan still waiting for its reply is most likely the one answered, and is then refused as outdated.
        return plans[-1] if plans and not plans[-1].answered else None
    matching = [it for it in on_this_text if reference is None or _has_reference(it, reference)]
    if len({it.conditions.reference_hash for it in matching}) > 1:
        ids = ", ".join(f"{it.id} ({it.conditions.reference or 'no reference'})" for it in matching)
        raise ReplyError(f"it has no PLAN line, and may answer any of {ids}. Choose with --plan FILE.")
    return matching[-1] if matching else None
