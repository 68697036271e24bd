"""Defects of one block: something added, left unfinished or broken."""

from tehon.calibration.edits import Change, Edit, Job, insert_after, point_at
from tehon.calibration.prose import ITEM, paragraphs, resting_places, text_lines, text_of
from tehon.calibration.section_defects import fluff
from tehon.documents.markdown import Block

_PARAGRAPH = {"en": 120, "ja": 60}
_PADDING = {"en": 800, "ja": 350}


def _insert(job: Job, *text: str) -> Change | None:
    places = resting_places(job.document)
    return Change([insert_after(job.document, job.rng.choice(places).end, *text)]) if places else None


def _full_paragraphs(job: Job) -> list[Block]:
    document = job.document
    texts = ((block, "".join(text_of(document, block)).strip()) for block in paragraphs(document))
    return [b for b, text in texts if len(text) >= _PARAGRAPH[document.language] and text[-1] in ".。"]


def padding(job: Job) -> Change | None:
    return _insert(job, *fluff(job, _PADDING[job.document.language]))


def judge_instruction(job: Job) -> Change | None:
    return _insert(job, job.pick("instructions"))


def placeholder(job: Job) -> Change | None:
    """It takes the place of a paragraph or a one-line list item, so that something is really missing."""
    text = job.pick("placeholders")
    edits = [Edit(block.line, block.end, [text]) for block in _full_paragraphs(job)]
    lines = dict(text_lines(job.document, "list"))
    for number, line in lines.items():
        item, following = ITEM.match(line), ITEM.match(lines.get(number + 1, ""))
        if item and following and len(following[0]) == len(item[0]):
            edits.append(Edit(number, number, [item[0] + text]))
    return Change([job.rng.choice(edits)], text) if edits else None


def repeated_paragraph(job: Job) -> Change | None:
    document = job.document
    if blocks := _full_paragraphs(job):
        block = job.rng.choice(blocks)
        later = [place for place in resting_places(document) if place.line > block.line]
        place = job.rng.choice(later or [block])
        copy = insert_after(document, place.end, "\n".join(text_of(document, block)))
        copy = Edit(copy.line, copy.end, "\n".join(copy.text).split("\n"))
        return Change([point_at(document, block.line, block.end), copy])
    return None


def split_table(job: Job) -> Change | None:
    """A blank line between two rows: those below it no longer render as a table."""
    document = job.document
    tables = [block for block in document.body.blocks if block.kind == "table" and block.end > block.line + 2]
    if not tables:
        return None
    table = job.rng.choice(tables)
    cut = job.rng.randrange(table.line + 2, table.end)
    gap = Edit(cut + 1, cut, [""])
    return Change([point_at(document, cut, cut), gap, point_at(document, cut + 1, table.end)])
