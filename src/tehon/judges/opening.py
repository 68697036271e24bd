"""From what the user typed after --judge to a judge."""

import re
from importlib import import_module
from pathlib import Path

from msgspec.structs import asdict

from tehon.errors import UsageError
from tehon.judges.protocol import Judge
from tehon.judges.secrets import safe_line
from tehon.judges.settings import Settings, Setup, checked, config_path, named_judges
from tehon.structured import suggestion

# Back end (and its module here): its class, and what follows the colon.
BACK_ENDS = {
    "openai": ("OpenAIJudge", "MODEL"),
    "ollama": ("OllamaJudge", "MODEL"),
    "anthropic": ("AnthropicJudge", "MODEL"),
    "command": ("CommandJudge", "'PROGRAM ARGS'"),
    "folder": ("FolderJudge", "DIR"),
}
_FORMS = ", ".join(f"{back_end}:{target}" for back_end, (_, target) in BACK_ENDS.items())


def open_judge(
    spec: str,
    *,
    base_url: str | None = None,
    context_size: int | None = None,
    timeout: float | None = None,
    together: bool | None = None,
) -> Judge:
    """The judge that `BACKEND:TARGET`, or a name in the user's configuration, stands for.

    The arguments overrule the configuration. Nothing is contacted or started until the judge is used.
    """
    name, home, settings = None, Path.cwd(), Settings(spec)
    if ":" not in spec and spec not in BACK_ENDS:
        path = config_path()
        # Paths start at the configuration, so that the repository one stands in cannot supply the program.
        name, home, settings = spec, path.parent, _named(spec, path)
    flags = {"base_url": base_url, "context_size": context_size, "timeout": timeout, "together": together}
    given = {key: value for key, value in flags.items() if value is not None}
    if base_url not in (None, settings.base_url):
        # The user vouched for another server, and stored grades are trusted by name.
        name, given["trusted"] = None, False
    settings = checked(asdict(settings) | given, "The judge's options")

    back_end, _, target = (part.strip() for part in settings.judge.partition(":"))
    if back_end not in BACK_ENDS:
        word = _first_word(back_end)
        raise UsageError(f"Unknown back end {word!r}.{suggestion(word, BACK_ENDS)} Use one of {_FORMS}.")
    class_name, wanted = BACK_ENDS[back_end]
    if not target:
        raise UsageError(f"The judge is incomplete. Write {back_end}:{wanted}.")
    if settings.base_url and wanted != "MODEL":
        raise UsageError(f"A {back_end} judge has no server. Leave out the base URL.")
    build = getattr(import_module(f"tehon.judges.{back_end}"), class_name)
    judge: Judge = build(Setup(target, name, home, settings))
    return judge


def as_judge(judge: Judge | str) -> Judge:
    return open_judge(judge) if isinstance(judge, str) else judge


def has_server(spec: str) -> bool:
    """Whether the judge can be given a base URL."""
    named = None if ":" in spec else named_judges(config_path()).get(spec)
    back_end = (named.judge if named else spec).partition(":")[0].strip()
    return back_end in BACK_ENDS and BACK_ENDS[back_end][1] == "MODEL"


def _named(name: str, path: Path) -> Settings:
    judges = named_judges(path)
    if name not in judges:
        word = _first_word(name)
        raise UsageError(
            f"No judge is named {word!r} in {path}.{suggestion(word, judges)} "
            f"Add it there, or use one of {_FORMS}."
        )
    return judges[name]


def _first_word(text: str) -> str:
    """The rest may be a command line, and hold a key."""
    return safe_line(re.split(r"[\s=]", text.strip())[0])
