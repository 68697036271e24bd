"""Replies in markers: [VIEWPOINT id], LEVEL, FINDING, QUOTE, RESOLVED, [END VIEWPOINT]."""

import re
from dataclasses import dataclass, field
from typing import NoReturn, cast

from msgspec.structs import replace

from tehon.answers.answer import Answer, Answers, Claim
from tehon.errors import ReplyError
from tehon.findings import Severity
from tehon.grades.grade import CriterionAnswer
from tehon.widths import narrow_forms

_LEAD = re.compile(r"[\s>]*(?:[-*+]\s+)?")
_BOLD_HEAD = re.compile(r"\*\*(.*?)\*\*")
_OPEN = re.compile(r"\[VIEWPOINT\s+([^\s\]]+)\s*\]")
_LEVEL = re.compile(r"LEVEL\s*:\s*\**([0-4])\**")
_FINDING = r"FINDING\s+(blocker|major|minor|note)(?:\s+line=(\d{1,9}))?\s*:\s*(\S.*)"
# Meant as a finding, however it is dressed. To ignore it could turn into a pass.
_LIKE_A_FINDING = re.compile(
    r"[\W\d_]*(?:FINDING[\W\d_]*|(?i:finding[\W\d_]*(?=[a-z]+\W*(?:line|:))))(?i:blocker|major|minor|note)"
)
_QUOTE = re.compile(r"QUOTE\s*:(.*)")
_RESOLVED = re.compile(r"RESOLVED\b[\s:]*((?:E\d{1,9}\b[\s,]*)+)")
_PLAN = re.compile(r"PLAN\s*:?\s*`?([0-9a-f]{12})\b")
_CRITERION = re.compile(r"(DC-\d+)\s*:\s*(satisfied|unsatisfied)\b\s*[:：]?\s*(.*)")


def _bare(line: str) -> str:
    """Without the Markdown that models put in front of a marker, or around its head."""
    text = _LEAD.sub("", line, count=1).rstrip()
    bold = _BOLD_HEAD.match(text)
    return _narrowed(bold[1] + text[bold.end() :] if bold else text)


def _narrowed(text: str) -> str:
    """A marker typed in full width, in ASCII. An id, a message or a quote stays as it is."""
    narrow = narrow_forms(text)
    if narrow.startswith("[VIEWPOINT"):
        return "[VIEWPOINT" + text[len("[VIEWPOINT") : -1] + narrow[-1]
    if narrow.startswith(("PLAN", "LEVEL", "RESOLVED")):
        return narrow
    head = "".join(narrow.partition(":")[:2])
    return head + text[len(head) :]


def has_markers(lines: list[str]) -> bool:
    return any(_bare(line).startswith(("[VIEWPOINT", "ABORT")) for line in lines)


def plan_id_in(lines: list[str]) -> str | None:
    """The last one: in a plan file, the form to fill in comes after any embedded text."""
    return next((match[1] for line in reversed(lines) if (match := _PLAN.match(_bare(line)))), None)


def parse_markers(lines: list[str]) -> Answers:
    parser = _Parser()
    for number, line in enumerate(lines, 1):
        parser.number = number
        parser.read(_bare(line))
    if parser.block:
        parser.number = parser.block.at
        parser.refuse(f"`{parser.block.viewpoint}` is never closed. End it with [END VIEWPOINT].")
    return Answers(tuple(parser.answers), tuple(parser.criteria), plan_id_in(lines))


@dataclass
class _Block:
    viewpoint: str
    at: int
    level: int | None = None
    support: str | None = None
    claims: list[Claim] = field(default_factory=list)
    resolved: list[int] = field(default_factory=list)


class _Parser:
    def __init__(self) -> None:
        self.number = 0
        self.block: _Block | None = None
        self.answers: list[Answer] = []
        self.criteria: list[CriterionAnswer] = []
        self.in_criteria = False

    def refuse(self, reason: str) -> NoReturn:
        raise ReplyError(f"line {self.number}: {reason}")

    def read(self, text: str) -> None:
        if text.startswith("[VIEWPOINT"):
            self.open(text)
        elif text == "[END VIEWPOINT]":
            self.close()
        elif re.match("ABORT:", text):
            self.refuse(f"the judge gave up ({text[6:306].strip()}). Mend that and ask again.")
        elif self.block:
            self.read_in_block(self.block, text)
        elif text in ("[DONE_CRITERIA]", "[END DONE_CRITERIA]"):
            self.in_criteria = "END" not in text
        elif self.in_criteria and text.startswith("DC-"):
            self.read_criterion(text)
        elif _LIKE_A_FINDING.match(text):
            self.refuse("this FINDING is outside any viewpoint. Move it between the markers of one.")

    def open(self, text: str) -> None:
        if self.block:
            self.refuse(f"`{self.block.viewpoint}` is still open. End it with [END VIEWPOINT] first.")
        if not (match := _OPEN.fullmatch(text)):
            self.refuse("malformed marker. Write [VIEWPOINT id] on a line of its own.")
        self.block = _Block(match[1], self.number)

    def close(self) -> None:
        block, self.block = self.block, None
        if block is None:
            self.refuse("[END VIEWPOINT] closes nothing. Open the block with [VIEWPOINT id].")
        if block.level is None:
            self.refuse(f"`{block.viewpoint}` has no level. Add a line such as `LEVEL: 3`.")
        claims, resolved = tuple(block.claims), tuple(block.resolved)
        self.answers.append(Answer(block.viewpoint, block.level, claims, block.support, resolved, block.at))

    def read_in_block(self, block: _Block, text: str) -> None:
        if re.match(r"LEVEL\b", text):
            if block.level is not None:
                self.refuse(f"`{block.viewpoint}` has a second LEVEL. Keep one.")
            if not (level := _LEVEL.fullmatch(text)):
                self.refuse("malformed LEVEL. Write one digit from 0 to 4, as in `LEVEL: 3`.")
            block.level = int(level[1])
        elif re.match(r"FINDING\b", text) or _LIKE_A_FINDING.match(text):
            finding = re.fullmatch(_FINDING, text)
            if not finding or (finding[2] and not int(finding[2])):
                self.refuse("malformed FINDING. Write `FINDING major line=7: message`, with one line from 1.")
            line = int(finding[2]) if finding[2] else None
            block.claims.append(Claim(cast(Severity, finding[1]), finding[3], line))
        elif (quote := _QUOTE.fullmatch(text)) and quote[1].strip():
            if block.claims:
                claim = block.claims[-1]
                block.claims[-1] = replace(claim, quotes=(*claim.quotes[:3], quote[1].strip()))
            else:
                block.support = block.support or quote[1].strip()
        elif resolved := _RESOLVED.match(text):
            block.resolved += map(int, re.findall(r"\d+", resolved[1]))

    def read_criterion(self, text: str) -> None:
        if not (match := _CRITERION.fullmatch(text)):
            self.refuse("malformed criterion. Write `DC-001: satisfied` or `DC-001: unsatisfied: reason`.")
        met = match[2] == "satisfied"
        self.criteria.append(CriterionAnswer(match[1], "satisfied" if met else "unsatisfied", match[3]))
