"""Checking answers against the target. What is not really there is dropped, and never becomes a pass."""

from functools import cached_property

from msgspec import Struct

from tehon.answers.answer import Answer, Claim
from tehon.documents.anchors import Anchors
from tehon.documents.quotes import Quotes
from tehon.errors import ReplyError
from tehon.findings import JUDGE, Finding
from tehon.grades.arithmetic import level_cap
from tehon.grades.grade import Correction
from tehon.plans.plan import Plan

_LONGEST_MESSAGE = 2000
_LONGEST_QUOTE = 300


class Verified(Struct, frozen=True):
    """One viewpoint's answer after checking. Where `level` is None it is unjudged, and `problem` says why."""

    viewpoint: str
    level: int | None
    findings: tuple[Finding, ...] = ()
    dropped: int = 0
    resolved: tuple[int, ...] = ()
    correction: Correction | None = None
    unsupported: bool = False
    problem: str = ""


class Verifier:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._document = plan.document
        self._target = Quotes(plan.document.visible)
        self._anchors = Anchors(plan.document)

    @cached_property
    def _related(self) -> list[Quotes]:
        return [Quotes(source.lines) for source in self._plan.related]

    @cached_property
    def _reference(self) -> Quotes:
        return Quotes(self._plan.reference.visible if self._plan.reference else [])

    def verify(self, answer: Answer, within: range | None = None) -> Verified:
        """`within` is the part of the target that the judge was shown."""
        self._require_a_reason(answer)
        located = [(claim, self._locate(claim, within)) for claim in answer.claims]
        findings = tuple(self._finding(answer, claim, *place) for claim, place in located if place)
        dropped = [claim for claim, place in located if not place]
        cap = level_cap(findings)
        level = cap if answer.level is None or (dropped and cap <= 2) else min(answer.level, cap)
        problem = ""
        if cap > 2 and level_cap(dropped) < cap:
            problem = "a finding does not quote the document, or a contradiction lacks its other passage."
        elif level == 4 and answer.support is not None and not self._target.find(answer.support):
            problem = "the quote that supports level 4 is not in the document."
        too_high = answer.level is not None and answer.level > level
        return Verified(
            answer.viewpoint,
            None if problem else level,
            findings,
            len(dropped),
            () if problem else answer.resolved,
            Correction(answer.viewpoint, answer.level or 0, level) if too_high else None,
            unsupported=level == 4 and answer.support is None and not problem,
            problem=problem,
        )

    def _require_a_reason(self, answer: Answer) -> None:
        standing = (
            it for n, it in enumerate(self._plan.earlier, 1) if it.anchor and n not in answer.resolved
        )
        known = (it for it in (*self._plan.found, *standing) if it.viewpoint == answer.viewpoint)
        if answer.level not in (None, 4) and not answer.claims and level_cap(known) == 4:
            cause = f"`{answer.viewpoint}` has level {answer.level} and no finding"
            raise ReplyError(f"{answer.place}{cause}. Add one, or give level 4.")

    def _locate(self, claim: Claim, within: range | None) -> tuple[int, str, str] | None:
        """The line, the quote as it stands there, and the other passage."""
        if not claim.quotes:
            if claim.line and claim.line > len(self._document.lines):
                return None
            line = self._document.text_line(claim.line) if claim.line else self._document.first_line
            return line, self._document.quote(line), ""
        lines = [self._target.find(quote, claim.line, within) for quote in claim.quotes]
        own = next(((line, quote) for line, quote in zip(lines, claim.quotes, strict=True) if line), None)
        if own is None:
            return None
        line, quote = own
        others = {other.strip() for other in claim.quotes} - {quote.strip()}
        against = sorted(it for it in others if any(text.find(it) for text in (self._target, *self._related)))
        invented = any(not self._reference.find(other) for other in others.difference(against))
        if invented or (claim.contradiction and not against):
            return None
        quote = quote.strip()[:_LONGEST_QUOTE]
        verbatim = quote in self._document.lines[line - 1] and quote in self._document.visible[line - 1]
        return line, quote if verbatim else self._document.quote(line), "".join(against[:1])

    def _finding(self, answer: Answer, claim: Claim, line: int, quote: str, against: str) -> Finding:
        return Finding(
            rule=JUDGE,
            viewpoint=answer.viewpoint,
            severity=claim.severity,
            line=line,
            quote=quote,
            message=" ".join(claim.message.strip().splitlines())[:_LONGEST_MESSAGE],
            against=against[:_LONGEST_QUOTE],
            anchor=self._anchors.of(line),
        )
