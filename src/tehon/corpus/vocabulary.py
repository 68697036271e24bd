"""The words by which statuses, templates and placeholders are known, in every language at once."""

import re
from functools import cache

from tehon.wording import LANGUAGES, phrases


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(word for language in LANGUAGES for word in phrases("corpus", language)[name])


@cache
def pattern(name: str) -> re.Pattern[str]:
    """For the lists that hold regular expressions."""
    return re.compile("|".join(f"(?:{part})" for part in words(name)), re.IGNORECASE)
