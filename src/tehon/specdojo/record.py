"""A grade in SpecDojo's terms: what its inline record and its result file have in common."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.findings import SEVERITIES, Finding
from tehon.grades.grade import Grade, Judgement
from tehon.rubrics.rubric import Criterion
from tehon.specdojo.comments import StoredFinding, stored_message
from tehon.specdojo.layout import is_specdojo
from tehon.specdojo.lines import body_line, file_line

ID = re.compile(r"[a-z0-9][a-z0-9:-]*")
# SpecDojo's hashes change when a formatter pads a table. Ours goes beside them as a YAML comment,
# since their schemas allow no further key.
TEXT_HASH_NOTE = " # text_hash: "


def complete_judgement(document: Document, grade: Grade) -> Judgement:
    if grade.judgement is None or grade.score is None:
        raise FileError(document.path, "its grade is incomplete, so it was not written. Judge it first.")
    return grade.judgement


def summary(document: Document, grade: Grade, content_hash: str) -> dict[str, Any]:
    """The keys from `reference` to `viewpoints`, in SpecDojo's order."""
    judgement = complete_judgement(document, grade)
    reference = judgement.conditions.reference
    named = reference and (ID.fullmatch(reference) or not is_specdojo(document))
    return {
        **({"reference": reference} if named else {}),
        "verdict": grade.verdict,
        "score": grade.score,
        "graded_at": judgement.graded_at,
        "graded_by": judgement.conditions.judge,
        "content_hash": content_hash,
        "categories": {name: {"score": score} for name, score in grade.categories.items()},
        "viewpoints": {name: {"level": level, "score": 25 * level} for name, level in grade.levels.items()},
    }


def criteria_summary(judgement: Judgement, criteria: Sequence[Criterion]) -> dict[str, Any]:
    roles = {criterion.id: list(criterion.roles) for criterion in criteria}
    answers = judgement.done_criteria
    unmet = {answer.id: roles.get(answer.id, []) for answer in answers if answer.status == "unsatisfied"}
    counts = {"satisfied": len(answers) - len(unmet), "total": len(answers)}
    return {**counts, "unsatisfied": unmet} if unmet else counts


def stored_findings(document: Document, findings: Iterable[Finding]) -> list[StoredFinding]:
    """Numbered down the document, so that the order of a reply does not show in a diff."""
    stored = []
    for finding in findings:
        line = body_line(document, finding.line)
        stored.append(
            StoredFinding(
                id="",
                severity=finding.severity,
                rule=finding.viewpoint or finding.rule,
                line=line,
                anchor=document.lines[file_line(document, line) - 1].strip(),
                message=stored_message(finding),
            )
        )
    stored.sort(key=lambda item: (item.line, SEVERITIES.index(item.severity), item.rule, item.message))
    return [replace(item, id=f"F{number:03}") for number, item in enumerate(stored, 1)]
