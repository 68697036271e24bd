"""Results as JSON. Keys may be added; none is renamed or removed within a version."""

from pathlib import Path
from typing import Any

import msgspec

from tehon.findings import Finding
from tehon.workflows.results import DocumentResult, Report

VERSION = 1


def to_json(value: object) -> str:
    """A struct or a dict, with the version first."""
    fields = msgspec.to_builtins(value, enc_hook=Path.as_posix)
    return msgspec.json.format(msgspec.json.encode({"version": VERSION, **fields}), indent=2).decode() + "\n"


def render(report: Report) -> str:
    fields: dict[str, Any] = {
        "root": report.root,
        "judge": report.judge,
        "documents": [_document(result) for result in report.documents],
        "errors": report.errors,
        "warnings": report.warnings,
    }
    if report.judge:
        fields["estimate" if report.dry_run else "usage"] = report.usage
        fields |= {"cached_replies": report.cached_replies, "seconds": round(report.seconds, 2)}
        fields["calibration"] = report.calibration
    return to_json(fields)


def _document(result: DocumentResult) -> dict[str, Any]:
    grade = result.grade
    new = None if result.new is None else set(result.new)
    fields: dict[str, Any] = {
        "path": result.path,
        "id": result.document.id,
        "kind": result.kind,
        "status": result.status or None,
        "language": result.language,
        "verdict": grade.verdict,
        "score": grade.score,
        "ceiling": grade.ceiling,
        "judge": result.judge,
        **({"reference": result.reference} if result.reference else {}),
        "rubric": result.rubric.id,
        "stale": result.stale,
        "findings": [_finding(finding, new) for finding in grade.findings],
    }
    if judgement := grade.judgement:
        fields |= {
            "source": result.source,
            "graded_at": judgement.graded_at,
            "conditions": judgement.conditions,
            "levels": {name: None if name in grade.unjudged else it for name, it in grade.levels.items()},
            "categories": grade.categories if grade.score is not None else None,
            "dropped": judgement.dropped,
            "level_corrections": judgement.corrections,
            "unsupported": judgement.unsupported,
            "done_criteria": judgement.done_criteria,
            "parts": judgement.parts,
            "shortened": judgement.shortened,
        }
    if result.new is not None:
        fields["fixed"] = result.fixed
    return fields


def _finding(finding: Finding, new: set[Finding] | None) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(finding)
    fields.pop("anchor", None)
    return fields if new is None else fields | {"new": finding in new}
