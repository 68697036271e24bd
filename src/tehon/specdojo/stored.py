"""A grade read back from an inline record or a result file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tehon.documents.document import Document
from tehon.findings import JUDGE, SEVERITIES, Finding
from tehon.grades.grade import Conditions, Correction, CriterionAnswer, Judgement, Verdict
from tehon.rubrics.rubric import Level
from tehon.specdojo.checks import CHECKS
from tehon.specdojo.comments import StoredFinding, unescaped

STALE = "the text has changed since it was graded. Grade it again."


class Stored(Struct, frozen=True, kw_only=True):
    """`current` is whether the text is still the one graded. `problems` are sentences for a person."""

    judgement: Judgement
    score: int | None
    verdict: Verdict
    current: bool
    problems: tuple[str, ...] = ()


class _Answer(Struct, frozen=True):
    level: Level


class _Criteria(Struct, frozen=True):
    total: Annotated[int, Meta(ge=0, le=9999)] = 0
    unsatisfied: dict[str, list[str]] = {}


class Record(Struct, frozen=True, kw_only=True):
    """The keys that both forms share. Others are ignored."""

    rubric: str = ""
    reference: str = ""
    target: str = ""
    verdict: Literal["fail", "needs-work", "pass"]
    score: Annotated[int, Meta(ge=0, le=100)]
    graded_at: str = ""
    graded_by: str = ""
    content_hash: str = ""
    viewpoints: dict[str, _Answer] = {}
    level_corrections: tuple[Correction, ...] = ()
    done_criteria: _Criteria | None = None


def as_stored(
    document: Document,
    record: Record,
    located: Iterable[tuple[int, StoredFinding]],
    *,
    current: bool,
    problems: Iterable[str],
) -> Stored:
    """`located` gives each finding's line on disk. What code decided is left out: it is run anew."""
    judgement = Judgement(
        conditions=Conditions(
            text_hash=document.text_hash if current else "",
            rubric=record.rubric,
            rubric_hash="",
            judge=record.graded_by,
            reference=record.reference or None,
        ),
        graded_at=record.graded_at,
        levels={name: answer.level for name, answer in record.viewpoints.items() if name not in CHECKS},
        findings=tuple(
            _finding(document, line, item)
            for line, item in located
            if not item.signed and item.rule not in CHECKS
        ),
        corrections=record.level_corrections,
        done_criteria=tuple(_answers(record.done_criteria or _Criteria())),
    )
    return Stored(
        judgement=judgement,
        score=record.score,
        verdict=record.verdict,
        current=current,
        problems=(*(() if current else (STALE,)), *problems),
    )


def miscounts(counts: Mapping[str, int], findings: Iterable[StoredFinding], where: str) -> Iterator[str]:
    found = Counter(finding.severity for finding in findings)
    wrong = [
        f"{severity} {counts.get(severity, 0)} counted, {found[severity]} found"
        for severity in SEVERITIES
        if counts.get(severity, 0) != found[severity]
    ]
    if wrong:
        yield f"the counts disagree with {where}: {'; '.join(wrong)}. Grade it again."


def _finding(document: Document, line: int, stored: StoredFinding) -> Finding:
    line = document.text_line(line)
    return Finding(
        rule=JUDGE,
        viewpoint=stored.rule,
        severity=stored.severity,
        line=line,
        quote=document.quote(line),
        message=unescaped(stored.message),
    )


def _answers(criteria: _Criteria) -> Iterator[CriterionAnswer]:
    """A summary names only what is unsatisfied; the rest are taken to be the first of the catalog."""
    names = (f"DC-{number:03}" for number in range(1, criteria.total + 1))
    met = [name for name in names if name not in criteria.unsatisfied]
    for name in sorted([*criteria.unsatisfied, *met[: max(criteria.total - len(criteria.unsatisfied), 0)]]):
        yield CriterionAnswer(name, "unsatisfied" if name in criteria.unsatisfied else "satisfied")
