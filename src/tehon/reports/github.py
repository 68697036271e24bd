"""Annotations for GitHub Actions. The worst come first, because GitHub shows only the first few."""

from tehon.findings import Severity
from tehon.reports.annotations import check_name, message_lines, worst_findings_first
from tehon.reports.console import plain
from tehon.reports.places import checkout_prefix
from tehon.workflows.results import Report

_COMMANDS: dict[Severity, str] = {"blocker": "error", "major": "error", "minor": "warning", "note": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    prefix = checkout_prefix(report.root)
    lines = [_command("error", [it.message], file=prefix + it.path, title="tehon") for it in report.errors]
    lines += [
        _command(
            _COMMANDS[finding.severity],
            message_lines(finding, result.language),
            file=prefix + result.path,
            line=finding.line,
            title=f"tehon {finding.severity} ({check_name(finding)})",
        )
        for result, finding in worst_findings_first(report)
    ]
    return "".join(lines)


def _command(name: str, message: list[str], **properties: object) -> str:
    listed = ",".join(
        f"{key}={plain(str(value).translate(_IN_PROPERTY))}" for key, value in properties.items()
    )
    text = "\n".join(map(plain, message)).translate(_IN_MESSAGE)
    return f"::{name} {listed}::{text}\n"
