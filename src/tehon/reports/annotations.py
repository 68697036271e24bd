"""What the formats that point at lines of a checkout have in common."""

from tehon.findings import JUDGE, SEVERITIES, Finding
from tehon.reports.overview import Occurrence, in_question, worst_documents_first
from tehon.wording import Language, say
from tehon.workflows.results import Report


def worst_findings_first(report: Report) -> list[Occurrence]:
    """With `--since`, only the new ones."""
    found = ((result, it) for result in worst_documents_first(report.documents) for it in in_question(result))
    return sorted(found, key=by_severity)


def by_severity(occurrence: Occurrence) -> int:
    return SEVERITIES.index(occurrence[1].severity)


def check_name(finding: Finding) -> str:
    return f"{JUDGE}/{finding.viewpoint}" if finding.rule == JUDGE else finding.rule


def message_lines(finding: Finding, language: Language) -> list[str]:
    remarks = {"against": finding.against, "fix": finding.fix}
    return [
        finding.message,
        *(f"{say(language, f'report.{it}')}: {text}" for it, text in remarks.items() if text),
    ]
