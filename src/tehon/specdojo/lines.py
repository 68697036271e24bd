"""SpecDojo counts lines from the first of the ungraded body; tehon, from the top of the file."""

from bisect import bisect_left
from functools import lru_cache
from itertools import dropwhile

from tehon.documents.document import Document
from tehon.specdojo.comments import added_lines


def file_line(document: Document, body_line: int) -> int:
    """The line on disk. A number past the end gives the last line."""
    numbers = body_numbers(document) or (len(document.lines),)
    return numbers[min(max(body_line, 1), len(numbers)) - 1]


def body_line(document: Document, file_line: int) -> int:
    """The inverse. A line of the front matter gives 1, and a finding comment the line after it."""
    numbers = body_numbers(document)
    return max(min(bisect_left(numbers, file_line) + 1, len(numbers)), 1)


@lru_cache(maxsize=4)
def body_numbers(document: Document) -> tuple[int, ...]:
    """The line on disk of each body line."""
    added = added_lines(document)
    numbers = (n for n in range(document.front.end + 1, len(document.lines) + 1) if n not in added)
    return tuple(dropwhile(lambda number: not document.lines[number - 1], numbers))
