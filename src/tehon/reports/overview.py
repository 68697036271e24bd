"""What every report of a run needs: its language, the order of its documents, its shared causes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import get_args

from tehon.findings import Finding, count_by_severity
from tehon.grades.grade import Verdict
from tehon.wording import Language, say
from tehon.workflows.results import DocumentResult, Report

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
SHARED_FROM = 5

Occurrence = tuple[DocumentResult, Finding]


def language_of(report: Report) -> Language:
    """That of most of its documents."""
    japanese = sum(result.language == "ja" for result in report.documents)
    return "ja" if 2 * japanese > len(report.documents) else "en"


def worst_documents_first(results: Iterable[DocumentResult]) -> list[DocumentResult]:
    def badness(result: DocumentResult) -> tuple[int, int, int, str]:
        serious = sum(finding.serious for finding in result.findings)
        return VERDICTS.index(result.verdict), result.ceiling, -serious, result.path

    return sorted(results, key=badness)


def in_question(result: DocumentResult) -> tuple[Finding, ...]:
    """All of its findings, or with `--since` the new ones."""
    return result.findings if result.new is None else result.new


def shared_causes(report: Report, *, serious_only: bool = True) -> dict[tuple[str, str], list[Occurrence]]:
    """By rule and cause, the findings that many documents have, the commonest first."""
    groups: dict[tuple[str, str], list[Occurrence]] = defaultdict(list)
    for result in report.documents:
        first: dict[tuple[str, str], Finding] = {}
        for finding in in_question(result):
            if finding.cause and (finding.serious or not serious_only):
                first.setdefault((finding.rule, finding.cause), finding)
        for key, finding in first.items():
            groups[key].append((result, finding))
    shared = (item for item in groups.items() if len(item[1]) >= SHARED_FROM)
    return dict(sorted(shared, key=lambda item: -len(item[1])))


def what_ran(report: Report, language: Language) -> list[str]:
    stored = sum(result.source == "stored" for result in report.documents)
    if report.judge:
        lines = [say(language, "report.judged", judge=report.judge)]
    elif stored:
        lines = [say(language, "report.rules_and_stored", count=stored)]
    else:
        lines = [say(language, "report.rules_only")]
    if report.calibration:
        lines.append(report.calibration)
    if report.since:
        lines.append(say(language, "report.since", since=report.since))
    if report.dry_run:
        lines.append(say(language, "report.dry_run"))
    return lines


def severities_text(findings: Iterable[Finding]) -> str:
    """As in "2 major, 1 note"; empty for no findings."""
    return ", ".join(f"{count} {name}" for name, count in count_by_severity(findings).items() if count)


def verdict_counts(report: Report) -> dict[Verdict, int]:
    counts = Counter(result.verdict for result in report.documents)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def score_text(result: DocumentResult) -> str:
    return f"≤{result.ceiling}" if result.score is None else str(result.score)
