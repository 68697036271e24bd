"""Sorting documents into kinds: as declared, else by folder and shared outline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from posixpath import basename, commonpath, dirname

from msgspec import Struct

from tehon.config import Config
from tehon.corpus.roles import Role, is_folder_page, serial
from tehon.corpus.summary import Summary
from tehon.corpus.walk import patterns
from tehon.files import composed
from tehon.specdojo import layout

# A type is divided by category only where each part is large enough to have a norm of its own.
_SMALLEST_CATEGORY = 20
# How many groups with a heading in common are tried as a match. Keeps merging linear.
_CANDIDATES = 20
# So many common headings make two outlines one, whatever else each has gained over the years.
_UNMISTAKABLE = 6


class Kind(Struct, frozen=True, cache_hash=True):
    name: str
    declared: bool


class Placement(Struct, frozen=True):
    kind: Kind
    role: Role
    reason: str


def place_documents(
    summaries: Mapping[str, Summary], roles: Mapping[str, Role], config: Config
) -> dict[str, Placement]:
    placed = _declared(summaries, roles, config)
    rest = [path for path in summaries if path not in placed]
    placed |= _by_neighbours([path for path in rest if roles[path] == "member"], placed)
    pages = [path for path in rest if roles[path] == "index" and is_folder_page(path) and dirname(path)]
    members = [path for path in rest if roles[path] == "member" and path not in placed]
    placed |= _by_outline(members, pages, summaries)
    for path in rest:
        if path not in placed:
            kind = Kind(roles[path], False)
            placed[path] = Placement(kind, roles[path], "by its name or text it is no member of a kind")
    return placed


def _declared(
    summaries: Mapping[str, Summary], roles: Mapping[str, Role], config: Config
) -> dict[str, Placement]:
    globs = {name: patterns(kind.paths) for name, kind in config.kinds.items() if kind.paths}
    parts = Counter((s.type.lower(), s.category.lower()) for s in summaries.values() if s.type)
    typed = [(path, s) for path, s in summaries.items() if s.type and roles[path] == "member"]
    whole = {
        s.type.lower() for _, s in typed if parts[s.type.lower(), s.category.lower()] < _SMALLEST_CATEGORY
    }
    homes = {home(path) for path in summaries if is_folder_page(path)} if globs else set()
    placed = {}
    for path, summary in summaries.items():
        role = roles[path]
        if globs and (
            name := next((name for name, spec in globs.items() if spec.match_file(composed(path))), None)
        ):
            reason = f"it matches `kinds.{name}.paths` in tehon.toml"
            # A README is what the pattern is after where it describes its own folder's subject.
            named = role == "index" and _is_named(path, config.kinds[name].paths)
            if named and dirname(path) not in homes:
                role = "member"
        elif name := layout.kata_kind(path):
            reason = f"it is in SpecDojo's {name}s folder"
            if name == "template":
                role = "template"
            elif role == "template":
                role = "member"
        elif (name := summary.type.lower()) and role != "template":
            reason = f"its front matter says `type: {summary.type}`"
            if role == "index" and is_folder_page(path) and summary.status:
                role = "member"
            if summary.category and name not in whole:
                name += f"/{summary.category.lower()}"
                reason += f" and `category: {summary.category}`"
        else:
            continue
        placed[path] = Placement(Kind(name, True), role, reason)
    return placed


def _is_named(path: str, globs: Iterable[str]) -> bool:
    return any(basename(glob) == basename(path) for glob in globs)


def home(path: str) -> str:
    """The folder that a document shares with its like."""
    return dirname(dirname(path)) if is_folder_page(path) else dirname(path)


def _by_neighbours(paths: list[str], placed: Mapping[str, Placement]) -> dict[str, Placement]:
    """A document that forgot its front matter is still of the kind that fills its folder."""
    kinds: dict[str, Counter[Kind]] = defaultdict(Counter)
    for path, placement in placed.items() if paths else ():
        if placement.role == "member":
            kinds[home(path)][placement.kind] += 1
    untyped = Counter(map(home, paths))
    joined = {}
    for path in paths:
        folder = home(path)
        for kind, count in kinds[folder].most_common(1):
            if count >= 2 and count * 3 >= 2 * (kinds[folder].total() + untyped[folder]):
                joined[path] = Placement(kind, "member", f"{count} documents beside it are of this kind")
    return joined


def core_outline(summaries: Iterable[Summary]) -> frozenset[str]:
    """The headings that more than half of the documents have."""
    outlines = [summary.sections for summary in summaries]
    counts = Counter(section.key for sections in outlines for section in sections)
    return frozenset(key for key, count in counts.items() if count * 2 > len(outlines))


def _by_outline(
    members: list[str], pages: list[str], summaries: Mapping[str, Summary]
) -> dict[str, Placement]:
    numbered = Counter(home(path) for path in members if serial(path) is not None)
    everyone = Counter(map(home, members))
    groups = defaultdict(list)
    for path in members:
        in_series = serial(path) is not None and numbered[home(path)] * 2 > everyone[home(path)]
        groups[home(path), "numbered" if in_series or is_folder_page(path) else ""].append(path)
    siblings = defaultdict(list)
    for path in pages:
        siblings[home(path)].append(path)
    for folder, paths in siblings.items():
        # READMEs in sibling folders are a kind where they share an outline, as packages' pages do.
        if len(paths) >= 5 and len(core_outline(summaries[path] for path in paths)) >= 3:
            groups[folder, "pages"] = paths
    placed: dict[str, Placement] = {}
    taken: set[str] = set()
    for paths in _merged(list(groups.values()), summaries):
        folders = sorted({home(path) for path in paths})
        folder = commonpath(folders)
        counted = f"{folder or 'root'}-{len(taken)}"
        options = (basename(folder), folder, counted) if folder else ("root", counted)
        name = next(name for name in options if name not in taken)
        taken.add(name)
        where = f"{folder}/" if folder else "the root"
        spread = f"with one outline in {len(folders)} folders under" if len(folders) > 1 else "in"
        reason = f"it is one of {len(paths)} documents {spread} {where}"
        placed |= dict.fromkeys(paths, Placement(Kind(name, False), "member", reason))
    return placed


def _merged(groups: list[list[str]], summaries: Mapping[str, Summary]) -> list[list[str]]:
    """Folders under one top folder whose documents share an outline hold one kind."""
    kinds: list[tuple[frozenset[str], list[str]]] = []
    having: dict[tuple[str, str], list[int]] = defaultdict(list)
    for paths in sorted(groups, key=lambda paths: (-len(paths), paths[0])):
        core = core_outline(summaries[path] for path in paths)
        area = dirname(home(paths[0])).partition("/")[0]
        areas = {area, home(paths[0]).partition("/")[0]}
        near = sorted({index for a in areas for key in core for index in having[a, key][:_CANDIDATES]})
        match = next((index for index in near if _alike(core, kinds[index][0])), None)
        if match is None:
            for key in core:
                for name in areas:
                    having[name, key].append(len(kinds))
            kinds.append((core, list(paths)))
        else:
            kinds[match][1].extend(paths)
    return [paths for _, paths in kinds]


def _alike(first: frozenset[str], second: frozenset[str]) -> bool:
    shared = len(first & second)
    if shared >= _UNMISTAKABLE:
        return True
    return (
        shared >= 2 and shared * 3 >= 2 * min(len(first), len(second)) and shared * 4 >= len(first | second)
    )
