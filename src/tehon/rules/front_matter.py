"""Front matter lacks a key that the kind's good documents have, or breaks the configured schema."""

from collections.abc import Iterator

from tehon.findings import Severity
from tehon.rules.subject import Defect, Subject


def front_matter(subject: Subject) -> Iterator[Defect]:
    if subject.role != "member":
        return
    schema = subject.corpus.settings(subject.kind).schema or subject.corpus.config.schema
    yield from _against_schema(subject, schema) if schema else _against_peers(subject)


def _against_peers(subject: Subject) -> Iterator[Defect]:
    document, norm = subject.document, subject.norm
    absent = {key: count for key, count in norm.keys.items() if key not in document.meta}
    if not absent:
        return
    keys = ", ".join(f"`{key}`" for key in sorted(absent))
    values = {"keys": keys, "count": min(absent.values()), "among": norm.good, "kind": subject.kind.name}
    if document.front.data:
        yield Defect("missing_keys", "minor", subject.key_line(), " ".join(sorted(absent)), values)
    else:
        # Without an id or a status, tools cannot find or sort it. Without a page weight, they can.
        severity: Severity = "major" if absent.keys() & {"id", "status"} else "minor"
        yield Defect("no_front_matter", severity, document.first_line, "", values)


def _against_schema(subject: Subject, path: str) -> Iterator[Defect]:
    from tehon.corpus.schemas import Schema

    corpus = subject.corpus
    schema = corpus.once(("schema", path), lambda: Schema(corpus.root, path, corpus.config.encoding))
    for keys, keyword, message in schema.violations(subject.document):
        place = ".".join(keys)
        values: dict[str, object] = {"problem": f"{place}: {message}" if place else message, "schema": path}
        cause = f"{place} {message if keyword == 'required' else keyword}".strip()
        yield Defect("schema", "major", subject.key_line(*keys), cause, values)
