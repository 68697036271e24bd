"""What tehon makes of one document, each thing with its reason."""

from collections.abc import Iterator

from tehon.corpus.norm import SectionNorm
from tehon.reports.console import faint, heading, plain, table
from tehon.workflows.setup import Explained

_CANDIDATES = 10


def render(explained: Explained, *, verbose: bool = False) -> str:
    return "\n".join(_lines(explained, None if verbose else _CANDIDATES)) + "\n"


def _fact(label: str, value: str | None, reason: str = "") -> str:
    return f"{label + ':':<10}{plain(value or 'none')} {faint(f'({reason})') if reason else ''}".rstrip()


def _standing(section: SectionNorm) -> str:
    if section.expected:
        return "expected"
    return "usual" if section.usual else "optional"


def _lines(explained: Explained, most: int | None) -> Iterator[str]:
    found = explained.discovery
    yield heading(found.path)
    yield _fact("Root", str(explained.root))
    yield _fact("Kind", f"{found.kind}, {'declared' if found.declared else 'inferred'}", found.kind_reason)
    yield _fact("Status", found.status, found.status_reason)
    yield _fact("Template", found.template, found.template_reason)
    yield _fact("Rubric", explained.rubric)

    yield from ("", f"{heading('Norm')} {faint(f'({found.norm_reason})')}")
    rows = [
        (
            it.title,
            _standing(it),
            f"{it.count} of {it.among}",
            it.typical_size,
        )
        for it in found.norm.sections
    ]
    yield from table(("section", "", "good documents", "typical characters"), rows)

    if found.related:
        yield from ("", heading("Related documents"))
        yield from table(("document", "reason"), [(it.path, it.reason) for it in found.related])

    eligible = [it for it in explained.candidates if it.eligible]
    left_out = [it for it in explained.candidates if not it.eligible]
    yield from ("", heading(f"Reference candidates: {len(eligible)}, and {len(left_out)} left out"))
    shown = [*eligible[:most], *left_out[:most]]
    yield from table(
        ("document", "", "reason"), [(it.path, "" if it.eligible else "left out", it.reason) for it in shown]
    )
    if hidden := len(explained.candidates) - len(shown):
        yield f"  {faint(f'and {hidden} more: --verbose lists all')}"
