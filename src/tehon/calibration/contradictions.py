"""A sentence said again in another section, with another number or the opposite duty.

Changing one of two look-alike passages is no proof of a contradiction: they may be about different
things. Restating a sentence that stays in the document is.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tehon.calibration.edits import Change, Job, insert_after, point_at
from tehon.calibration.prose import Sentence, mask, resting_places, sentences, splice, text_of

_LENGTH = {"en": range(35, 240), "ja": range(18, 120)}
_WORD = re.compile(r"\w{4,}(?a:\b)|[ァ-ヿ]{2,}|[一-鿿]{2}", re.ASCII)


def _statements(job: Job) -> Iterator[tuple[Sentence, str]]:
    """Sentences that mean the same anywhere in the document, each with its masked text."""
    for sentence in sentences(job.document):
        text = mask(sentence.text)
        balanced = all(text.count(a) == text.count(b) for a, b in ("()", "（）", "「」"))
        leans = re.search(job.words["leans_on_context"], text)
        if len(text) in _LENGTH[job.document.language] and balanced and not leans:
            yield sentence, text


def _restate(job: Job, options: list[tuple[Sentence, str]]) -> Change | None:
    """Puts the new sentence in the other section that is nearest in subject."""
    document = job.document
    headings = [section.line for section in document.sections]
    places = resting_places(document)
    for sentence, text in job.rng.sample(options, len(options)):
        home = bisect_right(headings, sentence.line)
        if away := [place for place in places if bisect_right(headings, place.line) != home]:
            words = set(_WORD.findall(text))
            place = max(away, key=lambda p: len(words & set(_WORD.findall(" ".join(text_of(document, p))))))
            lead = job.pick("lead_ins")
            first = text.split()[0]
            if lead and first.istitle() and (len(first) == 1 or f" {first.lower()} " in document.text):
                text = text[0].lower() + text[1:]
            elif first.istitle() and document.language == "en":
                lead = ""  # the word may be a name, so it has to keep its capital
            added = insert_after(document, place.end, lead + text)
            return Change([point_at(document, sentence.line, sentence.end), added], sentence.text)
    return None


def contradicted_number(job: Job) -> Change | None:
    options = []
    for sentence, text in _statements(job):
        for match in re.finditer(job.words["quantity"], text):
            number = match["number"].replace(",", "")
            if number.isdecimal() and 0 < (value := int(number)) < 10**9:
                others = (value * 2, value * 3, value // 2) if "%" not in match[0] else (value // 2,)
                if fit := [other for other in others if other > 1]:
                    other = format(job.rng.choice(fit), "," if "," in match["number"] else "")
                    new = match[0].replace(match["number"], other, 1)
                    options.append((sentence, splice(sentence.text, match, new)))
    return _restate(job, options)


def negated_must(job: Job) -> Change | None:
    """Tries the most explicit way of stating a duty first."""
    statements = list(_statements(job))
    for opposites in job.words["opposites"]:
        options = []
        for sentence, text in statements:
            hits = [(match, new) for old, new in opposites for match in re.finditer(old, text)]
            if len(hits) == 1:
                options.append((sentence, splice(sentence.text, *hits[0])))
        if change := _restate(job, options):
            return change
    return None
