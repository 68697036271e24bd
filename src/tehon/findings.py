"""A finding: one located defect."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

Severity = Literal["blocker", "major", "minor", "note"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
JUDGE = "judge"


class Finding(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`rule` names the rule that made it, or is "judge". `quote` is in the document, on `line`."""

    rule: str
    viewpoint: str
    severity: Severity
    line: int
    quote: str
    message: str
    fix: str = ""
    # What a rule's finding is about, the same in every document that has the defect. Free of line
    # numbers and counts, so that it outlives edits.
    cause: str = ""
    # The other passage of a contradiction.
    against: str = ""
    # Further viewpoints under which the same defect was raised.
    also: tuple[str, ...] = ()
    # Where a stored finding sits, in terms that outlive edits elsewhere: see documents.anchors.
    anchor: str = ""

    @property
    def serious(self) -> bool:
        return self.severity in ("blocker", "major")


def harshest(*severities: Severity) -> Severity:
    return min(severities, key=SEVERITIES.index)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (SEVERITIES.index(finding.severity), finding.line)))


def count_by_severity(findings: Iterable[Finding]) -> dict[Severity, int]:
    counts = dict.fromkeys(SEVERITIES, 0)
    for finding in findings:
        counts[finding.severity] += 1
    return counts
