"""Defects of a few words: exact values made vague, and a term that changes halfway."""

import re
from collections import defaultdict

from tehon.calibration.edits import Change, Edit, Job, point_at
from tehon.calibration.prose import mask, splice, text_lines

# Where a value or a term is used: its line, and the match in that line.
Use = tuple[int, re.Match[str]]
_IDENTIFIER = re.compile(r"(?<=`)(?:[A-Za-z]+(?:_[A-Za-z]+)+|[a-z]+(?:[A-Z][a-z]+)+)(?=`)")
_LAST_WORD = re.compile(r"(?<=_)[A-Za-z]+$|[A-Z][a-z]+$")
_MOST_VALUES = 3


def _uses(job: Job, pattern: str | re.Pattern[str], *, in_code: bool = False) -> dict[str, list[Use]]:
    uses = defaultdict(list)
    for number, line in text_lines(job.document, "paragraph", "list", "table"):
        for match in re.finditer(pattern, line if in_code else mask(line)):
            uses[match[0]].append((number, match))
    return uses


def _rewrite(job: Job, replacements: list[tuple[Use, str]]) -> list[Edit]:
    lines: dict[int, str] = {}
    for (number, match), new in sorted(replacements, key=lambda item: -item[0][1].start()):
        line = lines.get(number, job.document.lines[number - 1])
        # Japanese sets a space before a figure, but not before the words that replace it.
        start = match.start()
        if not new.isascii() and start > 1 and line[start - 1] == " " and not line[start - 2].isascii():
            lines[number] = line[: start - 1] + new + line[match.end() :]
        else:
            lines[number] = splice(line, match, new)
    return [Edit(number, number, [line]) for number, line in lines.items()]


def vague_values(job: Job) -> Change | None:
    """Each chosen value goes from all of the text, so that a reader cannot look it up elsewhere."""
    values = {
        value: uses
        for value, uses in _uses(job, job.words["quantity"]).items()
        if uses[0][1]["number"] not in ("0", "1")
        and not any(re.search(job.words["needs_a_figure"], m.string[: m.start()]) for _, m in uses)
    }
    chosen = job.rng.sample(list(values), min(len(values), _MOST_VALUES))
    replacements = []
    for value in chosen:
        unit = values[value][0][1]["unit"]
        wordings = next(wordings for units, wordings in job.words["vague"] if re.fullmatch(units, unit))
        new = job.rng.choice(wordings).format(unit=unit)
        for use in values[value]:
            opens = re.search(r"(?:^[\s\d.*+-]*(?<=[.*+-])\s|^|\.\s|\|\s*)$", use[1].string[: use[1].start()])
            replacements.append((use, new[0].upper() + new[1:] if opens else new))
    return Change(_rewrite(job, replacements), ", ".join(chosen)) if chosen else None


def renamed_term(job: Job) -> Change | None:
    """An identifier where there is one to rename, else one of the document's most used nouns."""
    document = job.document
    half = (document.front.end + len(document.lines)) // 2
    nouns = _uses(job, job.words["term"])
    for term in list(nouns):
        sure, never = (job.words[key].replace("TERM", term) for key in ("noun", "not_a_term"))
        if not re.search(sure, document.text) or re.search(never, document.text):
            del nouns[term]
    for uses in (_uses(job, _IDENTIFIER, in_code=True), nouns):
        terms = [t for t, at in uses.items() if len(at) > 2 and at[0][0] <= half < at[-1][0]]
        terms = sorted(terms, key=lambda term: -len(uses[term]))[:3]
        for term in job.rng.sample(terms, len(terms)):
            names = job.words["other_terms"] if uses is nouns else _other_identifiers(job, term)
            if unused := [name for name in names if name.lower() not in document.text.lower()]:
                new = job.rng.choice(unused)
                edits = _rewrite(job, [(use, new) for use in uses[term] if use[0] > half])
                first = uses[term][0][0]
                return Change([point_at(document, first, first), *edits], f"{term} → {new}")
    return None


def _other_identifiers(job: Job, identifier: str) -> list[str]:
    if identifier.isupper():
        case = str.upper
    elif identifier.islower():
        case = str.lower
    else:
        case = str.title
    return [_LAST_WORD.sub(case(word), identifier) for word in job.words["identifier_endings"]]
