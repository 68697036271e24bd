"""The report that a maintainer reads: what ran, what is worst, then the scores."""

from collections import Counter
from collections.abc import Iterator

from tehon.findings import JUDGE, Finding, count_by_severity
from tehon.references.compare import RULE as REFERENCE_GAP
from tehon.reports.console import coloured, faint, heading, plain, table
from tehon.reports.overview import (
    in_question,
    language_of,
    score_text,
    severities_text,
    shared_causes,
    verdict_counts,
    what_ran,
    worst_documents_first,
)
from tehon.wording import Language, phrases, say
from tehon.workflows.results import DocumentResult, Report

_DOCUMENTS = 15
_FINDINGS = 8
_ROWS = 25
_PLACES = 4
_KINDS = 6


def render(report: Report, *, verbose: bool = False) -> str:
    return "\n".join(_Terminal(report, verbose).lines()) + "\n"


def _say(language: Language, name: str, /, **values: object) -> str:
    return say(language, f"report.{name}", **values)


class _Terminal:
    """The frame is in the language of most documents, and each document's part in its own."""

    def __init__(self, report: Report, verbose: bool) -> None:
        self.report = report
        self.verbose = verbose
        self.language = language_of(report)
        self.ordered = worst_documents_first(report.documents)
        self.shared = {} if verbose else shared_causes(report)

    def say(self, name: str, /, **values: object) -> str:
        return _say(self.language, name, **values)

    def most(self, count: int) -> int | None:
        return None if self.verbose else count

    def lines(self) -> Iterator[str]:
        yield from self.opening()
        yield from self.shared_causes()
        few = len(self.ordered) <= 3
        shown = [
            it
            for it in self.ordered
            if self.listed(it, with_notes=self.verbose) or (few and self.remarks(it))
        ]
        for result in shown[: self.most(_DOCUMENTS)]:
            yield from self.document(result)
        if not self.verbose and shown[_DOCUMENTS:]:
            yield from ("", self.say("more_documents", count=len(shown) - _DOCUMENTS))
        if self.ordered:
            yield from self.scores()
        yield from self.cost()

    def opening(self) -> Iterator[str]:
        kinds = Counter(result.kind for result in self.ordered)
        named = [f"{kind} {count}" for kind, count in kinds.most_common(_KINDS)]
        if len(kinds) > _KINDS:
            named.append("…")
        yield heading(self.say("checked", count=len(self.ordered), kinds=", ".join(named) or "-"))
        yield plain(self.say("root", root=self.report.root))
        yield from map(plain, what_ran(self.report, self.language))

    def shared_causes(self) -> Iterator[str]:
        if self.shared:
            yield from ("", heading(self.say("shared_heading")))
        for (rule, _), occurrences in self.shared.items():
            places = [f"{result.path}:{finding.line}" for result, finding in occurrences[1:_PLACES]]
            yield f"  {self.say('shared', rule=rule, count=len(occurrences))}"
            yield from (f"  {line}" for line in self.finding(*occurrences[0]))
            rest = self.say("more", count=len(occurrences) - _PLACES)
            yield f"    {faint(', '.join([*places, rest]))}"

    def listed(self, result: DocumentResult, *, with_notes: bool) -> list[Finding]:
        """The findings that are printed in full."""
        return [
            it
            for it in in_question(result)
            if self.verbose
            or (it.serious and (it.rule, it.cause) not in self.shared)
            or (with_notes and it.rule == REFERENCE_GAP)
        ]

    def document(self, result: DocumentResult) -> Iterator[str]:
        score = (
            _say(result.language, "at_most", ceiling=result.ceiling)
            if result.score is None
            else str(result.score)
        )
        facts = [score]
        if result.reference:
            facts.append(_say(result.language, "reference", name=result.reference))
        yield ""
        yield f"{heading(result.path)}  {coloured(result.verdict)}, {plain(', '.join(facts))}"
        for finding in self.listed(result, with_notes=True)[: self.most(_FINDINGS)]:
            yield from self.finding(result, finding)
        if remarks := self.remarks(result):
            yield f"  {faint('; '.join(remarks))}"

    def finding(self, result: DocumentResult, finding: Finding) -> Iterator[str]:
        source = ", ".join((finding.viewpoint, *finding.also)) if finding.rule == JUDGE else finding.rule
        place = plain(f"{result.path}:{finding.line}")
        yield f"  {place}  {coloured(finding.severity)}  {plain(finding.message)} {faint(f'[{source}]')}"
        if finding.quote and finding.rule != REFERENCE_GAP:
            yield f"      {faint(f'> {finding.quote}')}"
        if finding.against:
            yield f"      {_say(result.language, 'against')}: {faint(finding.against)}"
        if finding.fix:
            yield f"      {_say(result.language, 'fix')}: {plain(finding.fix)}"

    def remarks(self, result: DocumentResult) -> list[str]:
        """Counts of what is not printed, and what qualifies the grade."""
        printed = set(self.listed(result, with_notes=True)[: self.most(_FINDINGS)])
        rest = [finding for finding in in_question(result) if finding not in printed]
        shared = [it for it in rest if it.serious and (it.rule, it.cause) in self.shared]
        counts = count_by_severity(set(rest).difference(shared))
        remarks = [f"+{count} {severity}" for severity, count in counts.items() if count]
        tallies = {"shared_here": len(shared), "older": len(result.findings) - len(in_question(result))}
        if judgement := result.grade.judgement:
            tallies |= {
                "dropped": judgement.dropped,
                "corrected": len(judgement.corrections),
                "unsupported": len(judgement.unsupported),
                "shortened": len(judgement.shortened),
                "parts": judgement.parts if judgement.parts > 1 else 0,
            }
            if result.grade.unjudged:
                remarks.append(_say(result.language, "unjudged", names=", ".join(result.grade.unjudged)))
            if criteria := judgement.done_criteria:
                met = sum(answer.status == "satisfied" for answer in criteria)
                remarks.append(_say(result.language, "criteria", met=met, total=len(criteria)))
        remarks += [_say(result.language, name, count=count) for name, count in tallies.items() if count]
        if not remarks and self.listed(result, with_notes=True) and not self.listed(result, with_notes=False):
            remarks.append(_say(result.language, "clean"))
        return remarks

    def scores(self) -> Iterator[str]:
        stale = self.say("stale")
        rows = [
            (it.path, it.kind, it.verdict, score_text(it), it.reference or "", stale if it.stale else "")
            for it in self.ordered[: self.most(_ROWS)]
        ]
        yield from ("", heading(self.say("scores_heading")))
        yield from table([*phrases("report", self.language)["columns"], ""], rows)
        if hidden := len(self.ordered) - len(rows):
            yield f"  {faint(self.say('more_rows', count=hidden))}"
        found = [finding for result in self.ordered for finding in in_question(result)]
        verdicts = ", ".join(
            f"{count} {coloured(name)}" for name, count in verdict_counts(self.report).items()
        )
        findings = severities_text(found)
        yield from ("", f"{verdicts}. {findings}." if findings else f"{verdicts}.")
        hints = []
        if any(result.score is None for result in self.ordered):
            hints.append(self.say("ceiling_note"))
        if not self.verbose and not all(finding.serious for finding in found):
            hints.append(self.say("verbose"))
        if hints:
            yield faint(" ".join(hints))

    def cost(self) -> Iterator[str]:
        report, usage = self.report, self.report.usage
        if report.judge and report.seconds:
            yield self.say(
                "estimate" if report.dry_run else "usage",
                requests=usage.requests,
                cached_replies=report.cached_replies,
                prompt=usage.prompt_tokens,
                cached=usage.cached_tokens,
                output=usage.output_tokens,
                seconds=report.seconds,
            )
