"""A judgement is what a judge said; a grade is that together with today's rule findings."""

from typing import Literal

from msgspec import Struct

from tehon.findings import Finding
from tehon.rubrics.rubric import Level

Verdict = Literal["fail", "needs-work", "unjudged", "pass"]
ReferenceView = Literal["full", "digest"]


class Conditions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a judgement was obtained under. Two scores compare only where all but the text agree."""

    text_hash: str
    rubric: str
    rubric_hash: str
    judge: str
    judge_hash: str = ""
    related_hash: str = ""
    # Of a catalog entry's done criteria and of the documents that it depends on.
    dependencies_hash: str = ""
    reference: str | None = None
    reference_hash: str | None = None
    reference_view: ReferenceView | None = None


class Correction(Struct, frozen=True):
    """A level that the judge gave above what its own findings allow."""

    viewpoint: str
    original_level: int
    corrected_level: int


class CriterionAnswer(Struct, frozen=True, omit_defaults=True):
    id: str
    status: Literal["satisfied", "unsatisfied"]
    reason: str = ""


class Judgement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A viewpoint that is absent from `levels` is unjudged."""

    conditions: Conditions
    # UTC with milliseconds: 2027-01-02T03:04:05.678Z.
    graded_at: str
    levels: dict[str, Level]
    findings: tuple[Finding, ...] = ()
    # Findings whose quotes were not in the document.
    dropped: int = 0
    corrections: tuple[Correction, ...] = ()
    # Viewpoints given level 4 in a reply that quoted nothing for it.
    unsupported: tuple[str, ...] = ()
    done_criteria: tuple[CriterionAnswer, ...] = ()
    # Related documents that did not fit whole, and the number of parts that the target was judged in.
    shortened: tuple[str, ...] = ()
    parts: int = 1
    # True after a further round that added nothing.
    settled: bool = False


class Grade(Struct, frozen=True, kw_only=True):
    """`score` is None while a viewpoint is unjudged; `levels` and `categories` are then the best possible.

    `findings` shows each defect once, worst first.
    """

    verdict: Verdict
    score: int | None
    ceiling: int
    levels: dict[str, int]
    categories: dict[str, int]
    unjudged: tuple[str, ...]
    findings: tuple[Finding, ...]
    judgement: Judgement | None = None
