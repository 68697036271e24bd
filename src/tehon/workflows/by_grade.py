"""Whether a document's last grade meets the filters."""

from collections.abc import Sequence
from dataclasses import dataclass

from tehon.documents.document import Document
from tehon.grades.history import differences
from tehon.specdojo.stored import Stored
from tehon.workflows.earlier import last_grade
from tehon.workflows.filters import Filters
from tehon.workflows.preparing import conditions_for
from tehon.workflows.workspace import Workspace


@dataclass(frozen=True)
class ByGrade:
    """`judges` (their hashes) and `pinned` are this run's: a grade from others counts as changed."""

    workspace: Workspace
    filters: Filters
    judges: Sequence[str]
    pinned: Document | None

    def wants(self, document: Document) -> bool:
        filters = self.filters
        stored = last_grade(self.workspace, document)
        if stored is None:
            return not filters.need_a_grade
        old = stored.judgement.conditions
        now = conditions_for(self.workspace, document, None)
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
        reference = self.workspace.reference_of(old)
        kind_of = self.workspace.corpus.kind_of
        if self.pinned and self.pinned.path != document.path:
            reference = self.pinned if kind_of(self.pinned.path) == kind_of(document.path) else reference
        now = conditions_for(self.workspace, document, reference, old.judge, old.judge_hash)
        # With --then, a pass is not finished until the second judge has seen it.
        final = self.judges[-1:] if stored.verdict == "pass" else self.judges
        other_judge = bool(final) and old.judge_hash not in final
        return stored.score is None or other_judge or bool(differences(old, now, view=False))
