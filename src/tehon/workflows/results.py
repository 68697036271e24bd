"""What `grade` and `apply` give back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from tehon.documents.document import Document
from tehon.errors import FileError, TehonError
from tehon.findings import Finding
from tehon.grades.grade import Grade, Verdict
from tehon.grades.history import Step
from tehon.judges.protocol import Usage
from tehon.rubrics.rubric import Rubric
from tehon.wording import Language


class Problem(Struct, frozen=True):
    """Why the work on one file is incomplete."""

    path: str
    message: str

    @classmethod
    def of(cls, path: str, error: TehonError) -> "Problem":
        return cls(error.path, error.cause) if isinstance(error, FileError) else cls(path, str(error))


@dataclass(frozen=True, kw_only=True)
class DocumentResult:
    """`source` says where the judge's answers came from, if there are any.

    `stale` marks a stored grade that is not shown because the text or the rubric has changed. With
    `since`, `new` holds the findings that the change brought and `fixed` those that it removed.
    """

    document: Document
    kind: str
    status: str
    language: Language
    rubric: Rubric
    grade: Grade
    reference: str | None = None
    reference_document: Document | None = None
    source: Literal["judged", "stored"] | None = None
    stale: bool = False
    history: tuple[Step, ...] = ()
    new: tuple[Finding, ...] | None = None
    fixed: tuple[Finding, ...] = ()

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def verdict(self) -> Verdict:
        return self.grade.verdict

    @property
    def score(self) -> int | None:
        return self.grade.score

    @property
    def ceiling(self) -> int:
        return self.grade.ceiling

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.grade.findings

    @property
    def judge(self) -> str | None:
        return self.grade.judgement.conditions.judge if self.grade.judgement else None

    def reaches(self, gate: Literal["needs-work", "fail"]) -> bool:
        """Whether its verdict is that bad or worse. With `since`, only new findings count."""
        verdicts = ("fail", gate)
        severities = ("blocker",) if gate == "fail" else ("blocker", "major")
        is_new = self.new is None or any(finding.severity in severities for finding in self.new)
        return self.verdict in verdicts and is_new


@dataclass(frozen=True, kw_only=True)
class Report:
    """`judge` is the one asked in this run. With `dry_run`, `usage` is an estimate and nothing was sent."""

    root: Path
    documents: tuple[DocumentResult, ...]
    errors: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    judge: str | None = None
    usage: Usage = Usage()  # noqa: RUF009 (it is frozen)
    cached_replies: int = 0
    seconds: float = 0.0
    dry_run: bool = False
    since: str | None = None
    # One line on the judge's last calibration.
    calibration: str | None = None
