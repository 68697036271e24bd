"""Seeing and steering what tehon makes of a repository."""

from pathlib import Path

from msgspec import Struct

from tehon.config import CONFIG_FILE
from tehon.corpus.explain import Explanation
from tehon.corpus.explain import explain as explain_discovery
from tehon.corpus.starter import starter_config
from tehon.errors import UsageError
from tehon.files import inside, write_bytes
from tehon.findings import Finding
from tehon.rules import dismissals
from tehon.workflows.workspace import Workspace


class Candidate(Struct, frozen=True):
    """A good document of the same kind, and why it may or may not be drawn."""

    path: str
    eligible: bool
    reason: str


class Explained(Struct, frozen=True):
    root: Path
    discovery: Explanation
    rubric: str
    candidates: tuple[Candidate, ...]
    warnings: tuple[str, ...]


def explain(path: str | Path, *, root: str | Path | None = None) -> Explained:
    """The document's kind, template, norm and reference candidates, each with its reason."""
    workspace = Workspace([path], root)
    document = workspace.only_document("explain")
    candidates = []
    for peer in workspace.corpus.good_peers(document.path):
        objection = workspace.objection(peer)
        status = workspace.corpus.status_of(peer)
        good = f"status {status}" if status else "its kind has no statuses"
        candidates.append(Candidate(peer, not objection, objection or f"{good}, and no blocker or major"))
    discovery = explain_discovery(workspace.corpus, document.path)
    rubric = workspace.rubric(document).id
    return Explained(workspace.root, discovery, rubric, tuple(candidates), tuple(workspace.corpus.warnings))


def init(*paths: str | Path, root: str | Path | None = None) -> Path:
    """Write a commented tehon.toml from what discovery finds. An existing one is never replaced."""
    workspace = Workspace(paths, root)
    file = inside(workspace.root, CONFIG_FILE)
    if file.exists():
        raise UsageError(f"{file} exists already. Edit it, or delete it to start again.")
    write_bytes(file, starter_config(workspace.corpus).encode())
    return file


def dismiss(
    path: str | Path,
    *,
    reason: str,
    line: int | None = None,
    rule: str | None = None,
    matching: str | None = None,
    root: str | Path | None = None,
) -> Finding:
    """Silence the one finding that has this line, this rule or viewpoint, and these words in its message."""
    if not reason.strip():
        raise UsageError("A dismissal needs a reason. Give one with --reason.")
    workspace = Workspace([path], root)
    document = workspace.only_document("dismiss")
    judgement = workspace.current(document, workspace.store.get(document))
    findings = workspace.grade(document, judgement).findings
    chosen = [
        it
        for it in findings
        if line in (None, it.line)
        and rule in (None, it.rule, it.viewpoint)
        and (matching or "") in it.message
    ]
    if len(chosen) != 1:
        listed = "; ".join(f"line {it.line}, {it.rule}: {it.message[:60]}" for it in (chosen or findings)[:5])
        step = f"Choose one with --line, --rule or --matching: {listed}" if listed else "It has none."
        raise UsageError(f"{document.path}: {len(chosen)} findings match. {step}")
    dismissals.dismiss(workspace.corpus, document, chosen[0], reason)
    return chosen[0]
