"""Full-width characters, which a Japanese keyboard gives where a format wants ASCII."""

import re
from typing import Literal

_NARROW = {0x3000: 0x20} | {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
# The start of a line up to its value, then a value of several lines, which is left alone.
_ENTRIES = {
    "yaml": r"^(( *)(?:-[ 　]+)?(?:\w[\w.-]*[ 　]*:[ 　]*)?)((?:[|>].*(?:\n(?:\2 .*|\r?$))*)?)",
    "toml": r"""^(( *)(?:[\w.-]+[ 　]*=[ 　]*)?)((?:"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z))?)""",
}


def narrow_forms(text: str) -> str:
    """Unlike NFKC, this keeps ① and ² apart from 1 and 2, and every character in its place."""
    return text.translate(_NARROW)


def with_plain_spaces(text: str, syntax: Literal["yaml", "toml"] = "yaml") -> str:
    """Without full-width spaces round a key's `:` or `=`. Offsets hold."""
    if "　" not in text:
        return text
    return re.sub(_ENTRIES[syntax], lambda it: it[1].replace("　", " ") + it[3], text, flags=re.MULTILINE)
