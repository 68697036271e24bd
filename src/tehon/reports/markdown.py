"""A short summary for a pull request or a job's page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tehon.findings import Finding
from tehon.reports.annotations import by_severity, worst_findings_first
from tehon.reports.console import plain
from tehon.reports.overview import language_of, severities_text, shared_causes, verdict_counts, what_ran
from tehon.wording import Language, say
from tehon.workflows.results import Report

# Together these keep a summary under the 65,536 characters that a comment on GitHub may have.
_FINDINGS = 20
_OTHERS = 10
_CHARACTERS = 300


def render(report: Report) -> str:
    return "\n\n".join(filter(None, _blocks(report, language_of(report)))) + "\n"


def _blocks(report: Report, language: Language) -> Iterator[str]:
    yield f"### {say(language, 'pull_request.heading', count=len(report.documents))}"
    yield ", ".join(f"{count} {verdict}" for verdict, count in verdict_counts(report).items())
    yield from _findings(report, language)
    if fixed := [_finding(it, result.path) for result in report.documents for it in result.fixed]:
        yield f"#### {say(language, 'pull_request.fixed', count=len(fixed))}"
        yield _list(fixed, _OTHERS, language)
    if errors := [f"{_inert(it.path)} {_inert(it.message)}" for it in report.errors]:
        yield f"#### {say(language, 'pull_request.errors', count=len(errors))}"
        yield _list(errors, _OTHERS, language)
    if older := sum(len(it.findings) - len(it.new) for it in report.documents if it.new is not None):
        yield say(language, "pull_request.older", count=older)
    judge, since, calibration = (it and _inert(it) for it in (report.judge, report.since, report.calibration))
    yield " ".join(what_ran(replace(report, judge=judge, since=since, calibration=calibration), language))


def _findings(report: Report, language: Language) -> Iterator[str]:
    found = worst_findings_first(report)
    listed = severities_text(finding for _, finding in found)
    name = "pull_request.new" if report.since else "pull_request.findings"
    yield f"#### {say(language, name, counts=listed or say(language, 'pull_request.none'))}"
    shared = shared_causes(report, serious_only=False)
    entries = [min(group, key=by_severity) for group in shared.values()]
    entries += [(result, it) for result, it in found if (it.rule, it.cause) not in shared]
    items = []
    for result, finding in sorted(entries, key=by_severity):
        group = shared.get((finding.rule, finding.cause))
        spread = f" {say(language, 'pull_request.shared', count=len(group))}" if group else ""
        items.append(_finding(finding, f"{result.path}:{finding.line}") + spread)
    yield _list(items, _FINDINGS, language)


def _finding(finding: Finding, place: str) -> str:
    return f"**{finding.severity}** {_inert(place)} {_inert(finding.message)}"


def _list(items: Sequence[str], most: int, language: Language) -> str:
    rest = [say(language, "report.more", count=len(items) - most)] if len(items) > most else []
    return "\n".join(f"- {item}" for item in (*items[:most], *rest))


def _inert(text: str) -> str:
    """A code span, the one place where a forge makes nothing of @names, #numbers, addresses or tags."""
    line = plain(text).replace("`", "'").strip()
    return f"`{line[: _CHARACTERS - 1]}…`" if len(line) > _CHARACTERS else f"`{line or ' '}`"
