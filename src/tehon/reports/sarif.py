"""Findings as SARIF 2.1.0, for code scanning."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from tehon import __version__
from tehon.findings import Finding, Severity
from tehon.reports.annotations import check_name, message_lines
from tehon.reports.places import as_uri, checkout_prefix
from tehon.rules.dismissals import fingerprint
from tehon.workflows.results import DocumentResult, Report

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS: dict[Severity, str] = {"blocker": "error", "major": "error", "minor": "warning", "note": "note"}


def render(report: Report) -> str:
    prefix = checkout_prefix(report.root)
    rules = {check_name(it): _rule(result, it) for result in report.documents for it in result.findings}
    notifications = [
        {"level": "error", "message": _message(it.message), "locations": [_location(prefix + it.path)]}
        for it in report.errors
    ] + [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    run = {
        "tool": {
            "driver": {"name": "tehon", "version": __version__, "rules": [rules[it] for it in sorted(rules)]}
        },
        "invocations": [
            {"executionSuccessful": not report.errors, "toolExecutionNotifications": notifications}
        ],
        "results": [it for result in report.documents for it in _results(result, prefix)],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2, ensure_ascii=False) + "\n"


def _rule(result: DocumentResult, finding: Finding) -> dict[str, Any]:
    rule: dict[str, Any] = {"id": check_name(finding), "shortDescription": {"text": check_name(finding)}}
    for viewpoint in result.rubric.viewpoints:
        if viewpoint.id == finding.viewpoint:
            rule["fullDescription"] = _message(viewpoint.title)
            rule["help"] = _message(viewpoint.title, *viewpoint.checks)
    return rule


def _results(result: DocumentResult, prefix: str) -> Iterator[dict[str, Any]]:
    """Older findings too: a consumer takes one that is left out for fixed."""
    seen = Counter[str]()
    new = set(result.new or ())
    for finding in sorted(result.findings, key=lambda it: it.line):
        # Like findings in one document are told apart by their order.
        name = fingerprint(result.path, finding)
        seen[name] += 1
        region = {"startLine": finding.line, "snippet": {"text": finding.quote}}
        yield {
            "ruleId": check_name(finding),
            "level": _LEVELS[finding.severity],
            "message": _message(*message_lines(finding, result.language)),
            "locations": [_location(prefix + result.path, region=region)],
            "partialFingerprints": {"tehon/v1": f"{name}:{seen[name]}"},
            **({} if result.new is None else {"baselineState": "new" if finding in new else "unchanged"}),
            "properties": {"severity": finding.severity, "viewpoint": finding.viewpoint},
        }


def _message(*lines: str) -> dict[str, str]:
    """In SARIF's plain text, [a](b) is a link and {0} a placeholder."""
    text = "\n".join(lines)
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(path: str, **more: object) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": as_uri(path), "uriBaseId": "%SRCROOT%"}, **more}}
