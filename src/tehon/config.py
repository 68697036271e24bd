"""tehon.toml: what a repository may say about how it is graded."""

import os
import re
from contextlib import suppress
from pathlib import Path

import webencodings
from msgspec import Struct
from msgspec.structs import replace

from tehon.errors import FileError, as_usage_error
from tehon.files import decode, inside, read_bytes
from tehon.findings import SEVERITIES
from tehon.structured import convert, parse_toml, suggestion

CONFIG_FILE = "tehon.toml"
OFF = "off"
# A repository may be a stranger's pull request, so these come only from the user.
_NOT_FOR_A_REPOSITORY = ("judge", "judges", "base_url", "api_key", "api_key_env", "command", "model")


class KindConfig(Struct, frozen=True, forbid_unknown_fields=True):
    """`paths` are patterns as in .gitignore. `template` and `schema` are relative to the root."""

    paths: tuple[str, ...] = ()
    good_statuses: tuple[str, ...] | None = None
    template: str | None = None
    schema: str | None = None


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8"
    inline: bool = False
    rubric: str | None = None
    good_statuses: tuple[str, ...] | None = None
    schema: str | None = None
    kinds: dict[str, KindConfig] = {}
    # A severity, or "off", by rule name.
    rules: dict[str, str] = {}

    @property
    def templates(self) -> list[str]:
        return [kind.template for kind in self.kinds.values() if kind.template]


def load_config(root: Path) -> Config:
    if not os.path.lexists(root / CONFIG_FILE):
        return Config()
    with as_usage_error():
        data = parse_toml(_text(root), CONFIG_FILE)
        for key in data:
            if key.lower().replace("-", "_") in _NOT_FOR_A_REPOSITORY:
                raise FileError(
                    CONFIG_FILE,
                    f"a repository may not choose `{key}`. Remove it, and use a flag or your own settings.",
                )
        config = convert(data, Config, CONFIG_FILE)
        config = replace(config, rules={rule.lower(): it.lower() for rule, it in config.rules.items()})
        _check(config, root)
        kinds = {name: replace(it, template=_listed(root, it.template)) for name, it in config.kinds.items()}
        return replace(config, encoding=_label(config.encoding), kinds=kinds)


def _text(root: Path) -> str:
    """The file may itself be in the encoding that it names."""
    data = read_bytes(inside(root, CONFIG_FILE), CONFIG_FILE)
    with suppress(FileError):
        return decode(data, CONFIG_FILE)[0]
    named = re.search(rb"""(?m)^[ \t]*encoding\b[^\n"']*["']([\w.:-]+)["']""", data)
    return decode(data, CONFIG_FILE, _label(named[1].decode()) if named else "utf-8")[0]


def _label(encoding: str) -> str:
    """Its standard name. To browsers, cp932 is Shift_JIS."""
    if found := webencodings.lookup("shift_jis" if encoding.lower() == "cp932" else encoding):
        return str(found.name)
    hint = suggestion(encoding, webencodings.LABELS) or ' Use one such as "shift_jis".'
    raise FileError(CONFIG_FILE, f"unknown encoding `{encoding}`.{hint}")


def _listed(root: Path, path: str | None) -> str | None:
    """The path as the corpus spells it."""
    return inside(root, path).relative_to(root).as_posix() if path else None


def _check(config: Config, root: Path) -> None:
    choices = (*SEVERITIES, OFF)
    for rule, severity in config.rules.items():
        if severity not in choices:
            hint = suggestion(severity, choices) or f" Use one of {', '.join(choices)}."
            raise FileError(CONFIG_FILE, f"unknown severity `{severity}` for `{rule}`.{hint}")
    named = [config.rubric, config.schema]
    named += [path for kind in config.kinds.values() for path in (kind.template, kind.schema)]
    for path in filter(None, named):
        if "\0" in path or not inside(root, path).is_file():
            raise FileError(CONFIG_FILE, f"`{path}` is not a file. Give its path from the root.")
