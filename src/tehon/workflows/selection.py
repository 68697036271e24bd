"""Narrowing the documents asked for: by change, by stored grade, by shard."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.files import digest
from tehon.grades.grade import Verdict
from tehon.grades.history import differences
from tehon.specdojo.stored import Stored
from tehon.workflows.earlier import last_grade
from tehon.workflows.preparing import conditions_for
from tehon.workflows.results import Problem
from tehon.workflows.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A document must meet all that are given. `shard` is (I, N), with I from 1."""

    target: Literal["kata", "deliverable"] | None = None
    project: str | None = None
    changed_only: bool = False
    verdicts: Collection[Verdict] = ()
    min_score: int | None = None
    max_findings: int | None = None
    ungraded: bool = False
    incomplete: bool = False
    rubric_outdated: bool = False
    dependency_changed: bool = False
    rulebook_changed: bool = False
    shard: tuple[int, int] | None = None
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise UsageError("--shard is I/N with I from 1 to N. Write it as in --shard 2/4.")

    @property
    def need_a_grade(self) -> bool:
        flags = (self.incomplete, self.rubric_outdated, self.dependency_changed, self.rulebook_changed)
        return any((*flags, self.verdicts, self.min_score is not None, self.max_findings is not None))


class Selection:
    """`judges` (their hashes) and `pinned` are this run's: a grade from others counts as changed."""

    def __init__(
        self,
        workspace: Workspace,
        filters: Filters,
        *,
        judges: Sequence[str] = (),
        pinned: Document | None = None,
    ) -> None:
        if filters.target and not workspace.project:
            raise UsageError(f"--target needs a SpecDojo project, and {workspace.root} has no .specdojo/.")
        self.problems: list[Problem] = []
        self._workspace = workspace
        self._filters = filters
        self._judges = judges
        self._pinned = pinned

    def paths(self) -> list[str]:
        """Those of this target and this shard."""
        return list(filter(self._in_scope, self._workspace.corpus.selected))

    def documents(
        self, among: Collection[str] | None = None, progress: Progress | None = None
    ) -> Iterator[Document]:
        """What cannot be read goes into `problems`."""
        paths = [path for path in self.paths() if among is None or path in among]
        taken = 0
        for done, path in enumerate(paths):
            if taken == self._filters.limit:
                break
            if progress:
                progress(done, len(paths))
            try:
                if self._wanted(document := self._workspace.corpus.document(path)):
                    taken += 1
                    yield document
            except FileError as error:
                self.problems.append(Problem.of(path, error))

    def _in_scope(self, path: str) -> bool:
        filters, project = self._filters, self._workspace.project
        if filters.target and project and project.target_of(path) != filters.target:
            return False
        # By hash, so that machines agree even if their lists of files differ.
        return not filters.shard or int(digest(path), 16) % filters.shard[1] == filters.shard[0] - 1

    def _wanted(self, document: Document) -> bool:
        filters = self._filters
        if not (filters.need_a_grade or filters.changed_only or filters.ungraded):
            return True
        stored = last_grade(self._workspace, document)
        if stored is None:
            return not filters.need_a_grade
        old = stored.judgement.conditions
        now = conditions_for(self._workspace, document, None)
        # A grade that SpecDojo wrote has none of tehon's hashes.
        ours = bool(old.rubric_hash)
        outdated = old.rubric_hash != now.rubric_hash if ours else old.rubric != now.rubric
        return all(
            (
                not filters.ungraded,
                not filters.changed_only or (self._changed(document, stored) if ours else not stored.current),
                not filters.verdicts or stored.verdict in filters.verdicts,
                filters.min_score is None or (stored.score is not None and stored.score >= filters.min_score),
                filters.max_findings is None or len(stored.judgement.findings) <= filters.max_findings,
                not filters.incomplete or stored.score is None,
                not filters.rubric_outdated or outdated,
                not filters.dependency_changed or old.dependencies_hash != now.dependencies_hash,
                not filters.rulebook_changed or old.related_hash != now.related_hash,
            )
        )

    def _changed(self, document: Document, stored: Stored) -> bool:
        old = stored.judgement.conditions
        reference = self._workspace.reference_of(old)
        kind_of = self._workspace.corpus.kind_of
        if self._pinned and self._pinned.path != document.path:
            reference = self._pinned if kind_of(self._pinned.path) == kind_of(document.path) else reference
        now = conditions_for(self._workspace, document, reference, old.judge, old.judge_hash)
        # With --then, a pass is not finished until the second judge has seen it.
        final = self._judges[-1:] if stored.verdict == "pass" else self._judges
        other_judge = bool(final) and old.judge_hash not in final
        return stored.score is None or other_judge or bool(differences(old, now, view=False))
