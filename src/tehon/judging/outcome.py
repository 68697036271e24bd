"""What came of putting one plan to a judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tehon.answers.verify import Verified
from tehon.errors import TehonError
from tehon.grades.grade import CriterionAnswer
from tehon.judges.protocol import Request
from tehon.plans.material import Material


@dataclass
class Outcome:
    """Filled in as the answers arrive, so that a failure keeps those before it.

    `answers` and `criteria` have one entry for each part of the target that was answered.
    """

    material: Material = field(default_factory=Material)
    answers: list[Verified] = field(default_factory=list)
    criteria: list[CriterionAnswer] = field(default_factory=list)
    exchanges: list[tuple[Request, str]] = field(default_factory=list)
    # Findings dropped from answers that were then asked for again.
    dropped: int = 0
    error: TehonError | None = None
    # Why asking all viewpoints in one request came to nothing.
    joint_failure: str = ""

    def levels(self, viewpoints: Sequence[str]) -> dict[str, int]:
        """A viewpoint has a level once every part has given it one."""
        parts = max(len(self.material.parts), 1)
        given = {
            name: [it.level for it in self.answers if it.viewpoint == name and it.level is not None]
            for name in viewpoints
        }
        return {name: min(levels) for name, levels in given.items() if len(levels) == parts}

    def done_criteria(self) -> tuple[CriterionAnswer, ...]:
        """Met where any part meets it, and unmet once no part does."""
        parts = Counter(answer.id for answer in self.criteria)
        known = (
            it for it in self.criteria if it.status == "satisfied" or parts[it.id] >= len(self.material.parts)
        )
        ordered = sorted(known, key=lambda answer: answer.status == "satisfied")
        return tuple(sorted({answer.id: answer for answer in ordered}.values(), key=lambda answer: answer.id))

    def resolved(self) -> set[int]:
        return {number for answer in self.answers for number in answer.resolved}
