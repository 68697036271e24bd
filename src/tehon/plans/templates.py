"""The template environment that plans and chat messages share."""

import re
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from tehon.wording import DATA

if TYPE_CHECKING:
    from jinja2 import Environment

# Without it, every thread of a parallel run compiles the templates for itself.
_COMPILING = Lock()


def macros(template: str, **values: Any) -> Any:
    with _COMPILING:
        return _environment().get_template(template).make_module(values)


def _fenced(text: str) -> str:
    """A fence that nothing in the text can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`{3,}", text))])
    return f"{fence}\n{text}\n{fence}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(DATA),
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(fenced=_fenced, one_line=lambda text: " ".join(text.split()))
    return environment
