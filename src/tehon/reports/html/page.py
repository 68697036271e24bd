"""The frame that every HTML page shares: one file, which can fetch nothing."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache, partial

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tehon import __version__
from tehon.wording import DATA, Language, phrases, say

_FOLDER = DATA / "html"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def page(
    title: str, language: Language, template: str, *, script: str = "", **values: object
) -> Iterator[str]:
    """The page in pieces, as one of ten thousand documents takes hundreds of megabytes.

    `template`, in data/html/, extends base.html.j2 and fills its blocks `main` and perhaps `style`.

    It sees `values`, `say("AREA.KEY", ...)` and `phrases("AREA")`, and all that it prints is escaped.
    `script` names a file beside it: the only code that the browser will run.
    """
    code = (_FOLDER / script).read_text(encoding="utf-8") if script else ""
    checksum = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    pieces = (
        _environment()
        .get_template(template)
        .stream(
            values,
            title=title,
            language=language,
            version=__version__,
            script=code,
            policy=f"{_POLICY}; script-src 'sha256-{checksum}'" if script else _POLICY,
            say=partial(say, language),
            phrases=partial(phrases, language=language),
        )
    )
    pieces.enable_buffering(200)
    return pieces


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
