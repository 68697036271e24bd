"""A first tehon.toml, which writes down what was discovered."""

import json
import re
from collections import defaultdict
from posixpath import basename, commonpath, splitext

from tehon.corpus.corpus import Corpus
from tehon.corpus.kinds import Kind, home
from tehon.corpus.roles import is_folder_page

_HEAD = """\
# How tehon grades this repository. Every key is optional.
# Patterns are as in .gitignore, and paths start at this folder.

# exclude = ["vendor/", "CHANGELOG.md"]
# encoding = "utf-8"                     # for files without a byte order mark
# good_statuses = ["ready", "accepted"]  # replaces the usual words; a kind may have its own
# schema = "front-matter.schema.json"    # JSON Schema for front matter; a kind may have its own
# rubric = "rubric.yaml"
# inline = false                         # write grades into the documents

[rules]
# A severity (blocker, major, minor, note) or "off" for any rule.
# thin-section = "minor"
"""


def starter_config(corpus: Corpus) -> str:
    by_home = defaultdict(list)
    for kind, members in corpus.members.items():
        for path in members:
            by_home[_folder_pattern(path)].append((path, kind))
    kinds = sorted(corpus.members, key=lambda kind: (-len(corpus.members[kind]), kind.name))
    # A kind's table goes by its name, which an inferred kind may share with a declared one.
    names = {kind.name for kind in kinds if kind.declared}
    worthwhile = (k for k in kinds if k.declared or (k.name not in names and _has_standard(corpus, k)))
    return "\n".join([_HEAD, *(_table(corpus, kind, by_home) for kind in worthwhile)])


def _has_standard(corpus: Corpus, kind: Kind) -> bool:
    members = corpus.members[kind]
    return len(members) > 2 or corpus.template_of(members[0]) is not None


def _table(corpus: Corpus, kind: Kind, by_home: dict[str, list[tuple[str, Kind]]]) -> str:
    members, good = corpus.members[kind], corpus.goodness(kind).good
    settings = corpus.settings(kind)
    name = kind.name if re.fullmatch(r"[A-Za-z0-9_-]+", kind.name) else _toml(kind.name)
    lines = [f"[kinds.{name}]", f"# {len(members)} documents, {len(good)} of them good."]
    if settings.paths or not kind.declared:
        lines.append(f"paths = {_toml(settings.paths or _patterns(corpus, kind, by_home))}")
    else:
        lines.append("# Declared by the documents themselves, so it needs no `paths`.")
    if statuses := sorted({corpus.status_of(path) for path in good} - {""}):
        lines.append(f"# good_statuses = {_toml(statuses)}")
    template = corpus.template_of(members[0])
    if template and not any(corpus.summaries[path].specdojo for path in members):
        lines.append(f"template = {_toml(template[0])}")
    return "\n".join(lines) + "\n"


def _patterns(corpus: Corpus, kind: Kind, by_home: dict[str, list[tuple[str, Kind]]]) -> list[str]:
    """The widest patterns that take in no other kind, so that new documents are covered too."""
    members = corpus.members[kind]
    folders = sorted({_folder_pattern(path) for path in members})
    endings = {basename(pattern) for pattern in folders}
    top = commonpath([home(path) for path in members])
    if len(folders) > 2 and len(endings) == 1 and top:
        ending = endings.pop()
        start = f"/{_escaped(top)}/"
        reached = (p for p in by_home if p.startswith(start) and ending in ("*.md", basename(p)))
        if all(other == kind for pattern in reached for _, other in by_home[pattern]):
            return [f"{start}{'' if ending.startswith('*') else '*/'}**/{ending}"]
    strangers = (path for pattern in folders for path, other in by_home[pattern] if other != kind)
    return [*folders, *(f"!/{_escaped(path)}" for path in strangers)]


def _folder_pattern(path: str) -> str:
    folder = f"/{_escaped(home(path))}".rstrip("/")
    return f"{folder}/*/{basename(path)}" if is_folder_page(path) else f"{folder}/*{splitext(path)[1]}"


def _escaped(path: str) -> str:
    return re.sub(r"[][*?\\]", r"\\\g<0>", path)


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False)
