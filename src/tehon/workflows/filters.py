"""What a document must meet to be selected."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from tehon.errors import UsageError
from tehon.grades.grade import Verdict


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
