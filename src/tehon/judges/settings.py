"""How a judge is set up, and the named judges in the user's own configuration."""

import difflib
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tehon.errors import FileError, UsageError
from tehon.files import read_text

DEFAULT_TIMEOUT = 600.0


class Settings(Struct, frozen=True):
    """One `[judges.NAME]` table, or the same things given as flags."""

    judge: str
    base_url: str | None = None
    api_key_env: str | None = None
    context_size: Annotated[int, Meta(gt=0)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = DEFAULT_TIMEOUT
    trusted: bool = False


class Setup(Struct, frozen=True):
    """What a back end is built from."""

    target: str  # what follows the colon: a model, a command line or a folder
    name: str | None  # the name in the user's configuration
    home: Path  # where relative paths start
    settings: Settings


def config_path() -> Path:
    if chosen := os.environ.get("TEHON_CONFIG"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_config_path("tehon", appauthor=False) / "config.toml"


def named_judges(path: Path) -> dict[str, Settings]:
    if not os.environ.get("TEHON_CONFIG") and not path.exists():
        return {}
    try:
        config = tomllib.loads(read_text(path))
    except FileError as error:
        raise UsageError(str(error)) from error
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}. Mend the TOML.") from error
    _refuse_unknown(config, ["judges"], str(path))
    tables = config.get("judges", {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise UsageError(f"{path}: each judge needs a table of its own. Write [judges.NAME].")
    return {name: checked(table, f"{path}, [judges.{name}]") for name, table in tables.items()}


def checked(table: dict[str, Any], where: str) -> Settings:
    _refuse_unknown(table, Settings.__struct_fields__, where)
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"{where}: {str(error).replace('`$.', '`')}. Correct the setting.") from error


def suggestion(word: str, known: Iterable[str]) -> str:
    """`Did you mean ...? `, or nothing when no known word is close."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"Did you mean {close[0]}? " if close else ""


def _refuse_unknown(table: dict[str, Any], known: Iterable[str], where: str) -> None:
    for key in table:
        if key not in known:
            raise UsageError(
                f"{where}: unknown key {key!r}. {suggestion(key, known)}The keys are: {', '.join(known)}."
            )


def trusted_names() -> set[str]:
    return {name for name, settings in named_judges(config_path()).items() if settings.trusted}
