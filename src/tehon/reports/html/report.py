"""The report of a run as one page: an overview, and a view of each document that opens on demand."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median_low
from urllib.parse import unquote

from tehon.documents.document import Document
from tehon.documents.measures import main_sections, shapes
from tehon.documents.sections import Section
from tehon.findings import count_by_severity
from tehon.reports import overview
from tehon.reports.history import cause
from tehon.reports.html.page import page
from tehon.reports.html.pairing import pair_sections
from tehon.reports.html.text import Address, render_parts
from tehon.reports.places import as_uri
from tehon.wording import say
from tehon.workflows.results import DocumentResult, Report

# Rows that the table shows at first, and adds at a time: laying out thousands takes seconds.
_ROWS = 200


@dataclass(frozen=True)
class _Text:
    number: int
    document: Document
    sections: list[Section]
    address: Address

    @property
    def parts(self) -> list[str]:
        """What precedes the first section, then each section."""
        parts = render_parts(self.document, [it.line for it in self.sections], self.address)
        self.document.release()
        return parts


@dataclass(frozen=True)
class _Kind:
    name: str
    verdicts: Counter[str]
    median_score: int | None
    median_ceiling: int


def render(report: Report) -> Iterator[str]:
    language = overview.language_of(report)
    results = overview.worst_documents_first(report.documents)
    shared = list(overview.shared_causes(report).values())
    causes_of = defaultdict(list)
    for number, occurrences in enumerate(shared):
        for result, _ in occurrences:
            causes_of[result.path].append(number)
    return page(
        say(language, "html.title", name=report.root.name),
        language,
        "report.html.j2",
        script="report.js",
        report=report,
        results=results,
        kinds=_kinds(results),
        shared=shared,
        causes_of=causes_of,
        texts=_texts(results),
        rows=_ROWS,
        overview=overview,
        count_by_severity=count_by_severity,
        cause=cause,
        pair_sections=pair_sections,
        shapes=shapes,
        view_of=_view_of,
    )


def _kinds(results: Iterable[DocumentResult]) -> list[_Kind]:
    """The largest first."""
    members = defaultdict(list)
    for result in results:
        members[result.kind].append(result)
    kinds = []
    for name, group in sorted(members.items(), key=lambda item: (-len(item[1]), item[0])):
        scores = [it.score for it in group if it.score is not None]
        ceiling = median_low(it.ceiling for it in group)
        verdicts = Counter[str](it.verdict for it in group)
        kinds.append(_Kind(name, verdicts, median_low(scores) if scores else None, ceiling))
    return kinds


def _texts(results: Collection[DocumentResult]) -> dict[str, _Text]:
    """By path, so that a text is in the page once however many documents have it as their reference."""
    graded = {it.path: it.document for it in results}
    references = {
        it.reference_document.path: it.reference_document for it in results if it.reference_document
    }
    texts = {}
    for number, (path, document) in enumerate((references | graded).items()):
        texts[path] = _Text(number, document, main_sections(document), partial(_address, document, graded))
    return texts


def _address(document: Document, graded: Collection[str], target: str) -> str | None:
    """Only the web and the report's own documents are linked to."""
    if target.lower().startswith(("https://", "http://")):
        return target
    path = posixpath.join(posixpath.dirname(document.path), unquote(target.partition("#")[0]))
    path = posixpath.normpath(path)
    return _view_of(path) if path in graded else None


def _view_of(path: str) -> str:
    return f"#/{as_uri(path)}"
