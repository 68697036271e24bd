"""The product's sentences and phrase lists, kept in data/AREA.LANGUAGE.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

Language = Literal["en", "ja"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
DATA = Path(__file__).with_name("data")


@cache
def phrases(area: str, language: Language) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{area}.{language}.toml").read_text(encoding="utf-8"))


def say(language: Language, name: str, /, **values: object) -> str:
    """The sentence named "AREA.KEY", with its {fields} filled in."""
    area, key = name.split(".", 1)
    return str(phrases(area, language)[key]).format(**values)


def first_and_more(paths: Sequence[str]) -> str:
    """How a warning names the documents that it is about."""
    return f"{paths[0]} and {len(paths) - 1} more" if paths[1:] else paths[0]
