"""Keeping keys out of messages: servers and programs echo what they were given."""

import os
import re
from collections.abc import Iterable

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
# Servers also echo a key in part, as in "sk-ab***yz".
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]{6,}|(?<=Bearer )\S{8,}|(?<=://)[^/\s@]{1,500}(?=@)")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_LENGTH = 300


def hide(text: str, secrets: Iterable[str]) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text


def safe_line(text: str, secrets: Iterable[str] = (), *, keep_end: bool = False) -> str:
    """Somebody else's text as one short printable line, without the keys."""
    ambient = [value for name, value in os.environ.items() if _SECRET_NAME.search(name) and len(value) >= 8]
    text = _KEY_LIKE.sub("***", hide(_TERMINAL_CODE.sub("", text), [*secrets, *ambient]))
    text = " ".join(text.split())
    if len(text) > _LENGTH:
        text = f"…{text[-_LENGTH:]}" if keep_end else f"{text[:_LENGTH]}…"
    return "".join(filter(str.isprintable, text)).rstrip(".")
