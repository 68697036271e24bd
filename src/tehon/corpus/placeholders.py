"""Finding the marks that writers leave where text is still to come."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from unicodedata import is_normalized, normalize

from ahocorasick_rs import BytesAhoCorasick
from msgspec import Struct

from tehon.corpus.vocabulary import pattern, words
from tehon.documents.document import Document
from tehon.documents.sections import heading_key

# Marks inside these are mentioned, not meant: code spans, quotations, link targets, addresses.
_QUOTED = re.compile(r"``.*?``|`[^`]*`|\"[^\"]{0,40}\"|“[^”]{0,40}”|「[^」]{0,40}」|\]\([^)]*\)|https?://\S+")
_DECORATION = " \t>#*_-+`~[]()<{}|.:;!/。、：（）【】「」…0123456789　"
_LONGEST_LINE = 4000
_LONGEST_PHRASE = 60
# So many different marks on consecutive lines are a list of what each means.
_LEGEND = 3


class Placeholder(Struct, frozen=True, array_like=True, gc=False):
    """A `mild` one may be meant to stay: a remark among real code, a declared assumption."""

    line: int
    text: str
    mild: bool = False


@cache
def _marks() -> re.Pattern[str]:
    return re.compile("|".join(words("placeholder_marks")))


def find_placeholders(document: Document) -> list[Placeholder]:
    """At most one a line."""
    found = []
    code = document.body.code
    starts = [start for start, _ in code]
    english = document.language == "en"
    lines = document.visible
    if not english and not is_normalized("NFC", document.text):
        lines = [normalize("NFC", line) for line in lines]
    for number in _suspect_lines(lines, english):
        line = lines[number - 1][:_LONGEST_LINE]
        index = bisect_right(starts, number)
        start, end = code[index - 1] if index else (0, 0)
        if number <= end:
            if mark := _marks().search(line):
                alone = end - start < 3 and line.strip(_DECORATION).startswith(mark[0])
                found.append(Placeholder(number, mark[0], mild=not alone))
            continue
        above = lines[number - 2] if number > 1 else ""
        text = _in_front(line) if number <= document.front.end else _in_prose(line, above)
        if text:
            # A section that is called "TODO" lists work that follows from the document.
            heading = line.startswith("#") and heading_key(line.lstrip("#")) == "todo"
            found.append(Placeholder(number, text, mild=heading or text.strip("_") in words("mild_marks")))
    return _without_legends(found)


def _suspect_lines(lines: list[str], english: bool) -> list[int]:
    """Plain searches first: they are many times as fast as a regular expression."""
    short = [line if len(line) < _LONGEST_PHRASE or "|" in line else "" for line in lines]
    return sorted(
        {*_holding(lines, _hints("mark_hints", english)), *_holding(short, _hints("phrase_hints", english))}
    )


def _holding(lines: list[str], hints: BytesAhoCorasick) -> Iterator[int]:
    text = "\n".join(lines).encode().lower()
    number, above = 1, 0
    for _, place, _ in hints.find_matches_as_indexes(text):
        number += text.count(b"\n", above, place)
        above = place
        yield number


@cache
def _hints(name: str, english: bool) -> BytesAhoCorasick:
    return BytesAhoCorasick([hint.encode() for hint in words(name) if hint.isascii() or not english])


def _in_front(line: str) -> str | None:
    """Only a whole value counts: `status: todo` and a title about TODO lists are both finished."""
    value = re.split("[:=]|- ", line, maxsplit=1)[-1].strip(" \"'[]")
    mark = _marks().match(value)
    return mark[0] if mark and value[mark.end() :][:1] in ("", ":") and "status" not in line.lower() else None


def _in_prose(line: str, above: str) -> str | None:
    in_table = line.count("|") > 1
    heading = line.lstrip().startswith("#")
    # The last line of a wrapped sentence may well read "to be determined."
    wrapped = (
        line.lstrip()[:1].isalpha() and above.rstrip().rstrip("`*_,)")[-1:].isalnum() and "#" not in above[:4]
    )
    for cell in () if heading or (wrapped and not in_table) else line.split("|"):
        bare = cell.strip(_DECORATION)
        # In a table, "todo" and "WIP" are the names of columns and the states of tasks.
        named = in_table and pattern("task_states").fullmatch(bare) and not _marks().search(bare)
        if not named and pattern("placeholder_phrases").fullmatch(bare) and "`_" not in cell:
            return bare
    prose = _QUOTED.sub(" ", line)
    if match := pattern("placeholder_sentences").search(prose):
        return match[0].strip(" :：。")
    mark = _marks().search(prose) and _marks().search(pattern("placeholder_mentions").sub(" ", prose))
    return mark[0] if mark else None


def _without_legends(found: list[Placeholder]) -> list[Placeholder]:
    legend: set[int] = set()
    for index in range(len(found) - _LEGEND + 1):
        run = found[index : index + _LEGEND]
        labels = {mark.text for mark in run if _marks().fullmatch(mark.text)}
        if len(labels) == _LEGEND and run[-1].line - run[0].line < _LEGEND:
            legend.update(mark.line for mark in run)
    return [mark for mark in found if mark.line not in legend]
