"""SpecDojo's result file: the latest grade of one document, kept apart from it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from tehon.documents.document import Document
from tehon.documents.sections import squeeze
from tehon.errors import FileError
from tehon.files import decode, inside, read_bytes, read_text, write_bytes
from tehon.findings import JUDGE, Finding, count_by_severity
from tehon.grades.grade import CriterionAnswer, Grade, Judgement
from tehon.rubrics.rubric import Criterion
from tehon.specdojo.comments import StoredFinding
from tehon.specdojo.hashes import sha256
from tehon.specdojo.lines import body_numbers, file_line
from tehon.specdojo.project import CONFIG, Project
from tehon.specdojo.record import (
    ID,
    TEXT_HASH_NOTE,
    complete_judgement,
    criteria_summary,
    stored_findings,
    summary,
)
from tehon.specdojo.stored import Record, Stored, as_stored, miscounts
from tehon.specdojo.yaml_text import dump_yaml
from tehon.structured import convert, parse_yaml


class _Result(Record, frozen=True, kw_only=True):
    version: Literal[1]
    document: str
    path: str
    finding_counts: dict[str, int]
    findings: tuple[StoredFinding, ...] = ()


class _Detail(msgspec.Struct, frozen=True):
    content_hash: str = ""
    criteria: tuple[CriterionAnswer, ...] = ()


def read_sidecar(project: Project, document: Document) -> Stored | None:
    name = _result_name(project, document)
    text = _read(project, name) if name else None
    if name is None or text is None:
        return None
    result = convert(parse_yaml(text, name), _Result, name)
    unix = document.text.replace("\r\n", "\n")
    # Git may have changed the line ends since, and the hash covers a byte order mark.
    spellings = (mark + body for mark in ("", "\ufeff") for body in (document.text, unix))
    current = result.content_hash in map(sha256, spellings) or _noted(result.content_hash, document) in text
    problems = [*miscounts(result.finding_counts, result.findings, f"the findings in {name}")]
    target = project.target_of(document.path) or result.target
    for key, actual in (("document", document.id), ("path", document.path), ("target", target)):
        if (recorded := getattr(result, key)) != actual:
            problems.append(f"{name} has `{key}: {recorded}`, which should be `{actual}`. Grade it again.")
    located = _located(document, result.findings, current=current)
    stored = as_stored(document, result, located, current=current, problems=problems)
    detail_name = _detail_name(project, result.path)
    if result.done_criteria and (detail_text := _read(project, detail_name)):
        detail = convert(parse_yaml(detail_text, detail_name), _Detail, detail_name)
        if detail.content_hash == result.content_hash:
            return replace(stored, judgement=replace(stored.judgement, done_criteria=detail.criteria))
    return stored


def write_sidecar(project: Project, document: Document, grade: Grade, encoding: str = "utf-8") -> Path:
    """The hash is of the file as it is now, so write an inline grade first. `document` may predate that."""
    judgement = complete_judgement(document, grade)
    name = _writable_name(project, document, grade)
    content_hash = _hash_on_disk(project, document, encoding)
    findings = _counted(grade, judgement)
    result = {
        "version": 1,
        "document": document.id,
        "path": document.path,
        "target": project.graded_as(document),
        "rubric": judgement.conditions.rubric,
        **summary(document, grade, content_hash),
        "finding_counts": count_by_severity(findings),
        "findings": [msgspec.structs.asdict(item) for item in stored_findings(document, findings)],
    }
    if judgement.corrections:
        result["level_corrections"] = msgspec.to_builtins(list(judgement.corrections))
    files = {}
    if judgement.done_criteria and (criteria := project.done_criteria(document.path)):
        detail = _detail(result, judgement, criteria)
        result["done_criteria"] = criteria_summary(judgement, criteria) | {"detail_ref": detail["id"]}
        # The detail goes first, so that no result ever points at one that is missing.
        files[_detail_name(project, document.path)] = dump_yaml(detail)
    line = re.compile("^content_hash: .*", re.MULTILINE)
    files[name] = line.sub(lambda match: _noted(match[0], document), dump_yaml(result), count=1)
    if (earlier := _read(project, name)) is not None:
        convert(parse_yaml(earlier, name), _Result, name)  # a damaged or newer one is not overwritten
    if any(
        _timeless(_read(project, file) or "", file) != _timeless(new, file) for file, new in files.items()
    ):
        for file, new in files.items():
            write_bytes(inside(project.root, file), new.encode(errors="replace"), file)
    return inside(project.root, name)


def _result_name(project: Project, document: Document) -> str | None:
    if not project.grade_folder or not document.id or not ID.fullmatch(document.id):
        return None
    return f"{project.grade_folder}/results/{document.id.replace(':', '.')}.yaml"


def _writable_name(project: Project, document: Document, grade: Grade) -> str:
    rubric = project.rubric_for(document)
    if rubric is None or {viewpoint.id for viewpoint in rubric.viewpoints} != set(grade.levels):
        cause = "it was not graded under a SpecDojo `grade_rubric`. Leave out --sidecar."
    elif name := _result_name(project, document):
        return name
    elif project.grade_folder:
        cause = "give it a `specdojo.id` of lower-case letters, digits, colons and hyphens."
    else:
        cause = f"give the project an `execution_path` in {CONFIG}."
    raise FileError(document.path, f"can have no result file: {cause}")


def _detail_name(project: Project, path: str) -> str:
    stem = re.sub("[^a-z0-9-]+", "-", Path(path).stem.lower()).strip("-") or "document"
    return f"{project.grade_folder}/criteria/{stem}-{sha256(path)[:10]}-done-criteria.yaml"


def _read(project: Project, name: str) -> str | None:
    path = inside(project.root, name)
    return read_text(path, name) if path.exists() else None


def _noted(text: str, document: Document) -> str:
    return f"{text}{TEXT_HASH_NOTE}{document.text_hash}"


def _timeless(text: str, name: str) -> object:
    data = parse_yaml(text, name)
    return data | {"graded_at": ""} if isinstance(data, dict) else data


def _hash_on_disk(project: Project, document: Document, encoding: str) -> str:
    path = document.path
    data = read_bytes(inside(project.root, path), path)
    text = decode(data, path, encoding)[0]
    if text != document.text and Document(path, text).text_hash != document.text_hash:
        raise FileError(path, "was edited during the run, so no result file was written. Run again.")
    return hashlib.sha256(data).hexdigest()


def _counted(grade: Grade, judgement: Judgement) -> list[Finding]:
    """Unfolded: SpecDojo expects every level below 4 to have a finding under that very viewpoint."""
    findings = []
    for shown in grade.findings:
        for name in (shown.viewpoint, *shown.also):
            said = [f for f in judgement.findings if (f.line, f.viewpoint) == (shown.line, name)]
            if not said or (name == shown.viewpoint and shown.rule != JUDGE):
                findings.append(replace(shown, viewpoint=name))
            else:
                findings += said
    return [finding for finding in dict.fromkeys(findings) if finding.viewpoint in grade.levels]


def _detail(result: dict[str, Any], judgement: Judgement, criteria: Sequence[Criterion]) -> dict[str, Any]:
    answers = {answer.id: msgspec.to_builtins(answer) for answer in judgement.done_criteria}
    rows = [
        {"id": item.id, "text": item.text, "roles": list(item.roles), "viewpoint": item.viewpoint}
        | answers[item.id]
        for item in criteria
        if item.id in answers
    ]
    satisfied = sum(row["status"] == "satisfied" for row in rows)
    return {
        "id": f"{result['document']}-grade-criteria",
        **{key: result[key] for key in ("document", "path", "graded_at", "graded_by", "content_hash")},
        "summary": {"satisfied": satisfied, "unsatisfied": len(rows) - satisfied, "total": len(rows)},
        "criteria": rows,
    }


def _located(
    document: Document, findings: Sequence[StoredFinding], *, current: bool
) -> Iterator[tuple[int, StoredFinding]]:
    """Each finding at the nearest line that reads as its anchor. In a changed text, it needs one."""
    lines: dict[str, list[int]] = {}
    for number in body_numbers(document) if findings else ():
        lines.setdefault(squeeze(document.lines[number - 1]), []).append(number)
    lines.pop("", None)
    for finding in findings:
        cited = file_line(document, finding.line)
        distances = [(abs(number - cited), number) for number in lines.get(squeeze(finding.anchor), ())]
        if distances or current:
            yield min(distances, default=(0, cited))[1], finding
