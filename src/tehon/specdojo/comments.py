"""Finding comments, in SpecDojo's one-line form: writing one, and finding those in a document."""

import re
from itertools import groupby

from msgspec import Struct

from tehon.documents.document import Document
from tehon.findings import JUDGE, SEVERITIES, Finding, Severity

LENGTH_WAIVER = "<!-- markdownlint-disable-next-line MD013 -->"
_COMMENT = re.compile(
    r"(?:<!--|\{/\*)\s*(?:specdojo|tehon):finding\s+id=(\S+)\s+severity=(\w+)\s+rule=(\S+)"
    r"(?:\s+line=([1-9][0-9]{0,8})(?=\s))?(.*)(?:-->|\*/\})"
)
# The form has no field for who found a defect, so a rule signs at the head of its message.
_SIGNATURE = "[tehon:"
_FULL_WIDTH = str.maketrans("<>", "＜＞")


class StoredFinding(Struct, frozen=True, kw_only=True):
    """A finding as SpecDojo keeps it: `rule` is the viewpoint, `line` a body line, `anchor` that line."""

    id: str
    severity: Severity
    rule: str
    line: int = 0
    anchor: str = ""
    message: str

    @property
    def signed(self) -> bool:
        """Whether one of tehon's rules made it."""
        return self.message.startswith(_SIGNATURE)


def stored_message(finding: Finding) -> str:
    """One line that can close no comment, and that a site generator will not take for a template."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", finding.message).translate(_FULL_WIDTH)
    text = re.sub(r"\{(?=[{%])", "｛", re.sub("-{2,}", "—", text)).strip()
    if finding.rule != JUDGE:
        return f"{_SIGNATURE}{finding.rule}] {text}".strip()
    return f"［{text[1:]}" if text.startswith(_SIGNATURE) else text


def unescaped(message: str) -> str:
    """Brackets come back only round ASCII: Japanese has full-width ones, and dashes, of its own."""
    return re.sub("＜([ -~]*)＞", r"<\1>", message)


def comment_line(finding: StoredFinding, namespace: str, *, mdx: bool) -> str:
    text = (
        f"{namespace}:finding id={finding.id} severity={finding.severity} rule={finding.rule} "
        f"line={finding.line} {finding.message}"
    )
    return f"{{/* {text.replace('*/', '*／')} */}}" if mdx else f"<!-- {text} -->"


def finding_comments(document: Document) -> dict[int, StoredFinding]:
    """By line of the file. An example in code is no comment, nor is one that shares its line with text."""
    found = {}
    for line in dict.fromkeys(comment.line for comment in document.body.comments):
        match = _COMMENT.fullmatch(document.lines[line - 1].strip())
        if match and match[2] in SEVERITIES and not document.visible[line - 1].strip():
            found[line] = StoredFinding(
                id=match[1],
                severity=SEVERITIES[SEVERITIES.index(match[2])],
                rule=match[3],
                line=int(match[4] or 0),
                message=match[5].strip(),
            )
    return found


def added_lines(document: Document) -> set[int]:
    """The lines of the body that are there only because it was graded: comments and their spacing."""
    lines = document.lines
    added = set(finding_comments(document))
    if not added:
        return added
    added |= {number - 1 for number in added if lines[number - 2] == LENGTH_WAIVER}
    upwards = range(len(lines), document.front.end, -1)
    last_text = next((n for n in upwards if n not in added and not is_blank(lines[n - 1])), 0)
    for _, run in groupby(enumerate(sorted(added)), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        before, after = numbers[0] - 1, numbers[-1] + 1
        if after > last_text:
            # SpecDojo puts a finding on a line past the end below everything, after a blank line.
            added.update(range(last_text + 1, len(lines) + 1) if last_text else ())
        elif stands_apart(document, before + 1) and is_blank(lines[after - 1]):
            added.add(after)
    return added


def stands_apart(document: Document, line: int) -> bool:
    """Whether the line opens the body or follows a blank one. Comments put there get a blank line too."""
    return line == document.front.end + 1 or is_blank(document.lines[line - 2])


def is_blank(line: str) -> bool:
    """To Markdown, a full-width space is text."""
    return not line.strip(" \t")
