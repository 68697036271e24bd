"""How a judge is set up, and the named judges in the user's own configuration."""

import os
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from tehon.errors import FileError, UsageError, as_usage_error
from tehon.files import read_text
from tehon.structured import convert, parse_toml

DEFAULT_TIMEOUT = 600.0


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """One `[judges.NAME]` table, or the same things given as flags."""

    judge: str
    base_url: str | None = None
    api_key_env: str | None = None
    context_size: Annotated[int, Meta(gt=0)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = DEFAULT_TIMEOUT
    together: bool | None = None
    trusted: bool = False


class _Config(Struct, forbid_unknown_fields=True):
    judges: dict[str, dict[str, Any]] = {}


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
        tables = convert(parse_toml(read_text(path), str(path)), _Config, str(path)).judges
    except FileError as error:
        raise UsageError(f"{error} Each judge is a table, [judges.NAME].") from error
    return {name: checked(table, f"{path}, [judges.{name}]") for name, table in tables.items()}


def checked(table: dict[str, Any], where: str) -> Settings:
    with as_usage_error():
        return convert(table, Settings, where)


def trusted_names() -> set[str]:
    return {name for name, settings in named_judges(config_path()).items() if settings.trusted}
