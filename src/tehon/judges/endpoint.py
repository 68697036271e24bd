"""Where a model server is, and the credentials for it."""

import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, unquote, urlsplit

from msgspec import Struct

from tehon.errors import UsageError


class Endpoint(Struct, frozen=True):
    """`origin` is fit to show, and `url` to hash: the credentials are kept apart from both."""

    origin: str
    path: str
    key: str
    login: str  # user and password from the URL, as Basic authentication encodes them
    query: tuple[tuple[str, str], ...]
    secrets: tuple[str, ...]

    def __repr__(self) -> str:
        return f"Endpoint({self.origin})"

    @property
    def url(self) -> str:
        return self.origin + self.path

    @property
    def is_local(self) -> bool:
        return urlsplit(self.origin).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def parse_endpoint(url: str, key: str, *, without: str = "") -> Endpoint:
    """`without` is an ending that people add to the path, and the client does not want."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.strip().isprintable():
        raise UsageError("The judge's base URL is not valid. Write it like http://localhost:8080/v1.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    login = b64encode(f"{user}:{password}".encode()).decode() if user or password else ""
    query = tuple(parse_qsl(parts.query))
    secrets = (key, login, password or user, parts.password or "", parts.query, *(v for _, v in query))
    origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    path = parts.path.rstrip("/").removesuffix(without)
    # Hiding a placeholder such as "x" would garble every message.
    return Endpoint(origin, path, key, login, query, tuple(s for s in secrets if len(s) > 3))


def read_key(chosen: str | None, usual: str, *, required: bool) -> str:
    """The key in the variable that the user chose, or else in the maker's usual one."""
    variable = chosen or usual
    # Somebody will paste the key itself into api_key_env.
    shown = variable if re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) else "The variable that api_key_env names"
    key = os.environ.get(variable, "").strip()
    if not key and (required or chosen):
        raise UsageError(f"{shown} is not set. Put the judge's API key in that environment variable.")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{shown} holds characters that no API key has. Copy the key again.")
    return key
