"""Opening a corpus: the root, its configuration, and the documents that were asked for."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from tehon.config import CONFIG_FILE, load_config
from tehon.corpus.corpus import Corpus
from tehon.corpus.spelling import Spelling
from tehon.corpus.store import Store
from tehon.corpus.walk import BAD_NAME, Walk, is_document
from tehon.documents.document import SUFFIXES
from tehon.errors import UsageError
from tehon.files import as_saved
from tehon.specdojo import layout

_ROOT_MARKERS = (CONFIG_FILE, layout.MARKER, ".git")


def open_corpus(paths: Sequence[Path], root: Path | None = None, *, force_exclude: bool = False) -> Corpus:
    """The whole root is read, whatever `paths` select: one file is graded against all of its kind."""
    root = root and as_saved(root)
    if root is not None and not root.is_dir():
        raise UsageError(f"{root}: the root is not a folder. Check --root.")
    root = root and _real(root)
    here = _real(Path())
    places = {str(path): _locate(path, root, here) for path in paths}
    places = places or {".": here if root is None or here.is_relative_to(root) else root}
    root = root or _find_root(list(places.values()), here)
    config = load_config(root)
    specdojo = (root / layout.MARKER).is_dir()
    walk = Walk(root, config.exclude, layout.LEFT_OUT_FOLDERS if specdojo else ())
    files = set(walk.files())
    spelling = Spelling(root)
    selected: set[str] = set()
    for given, place in places.items():
        if not (real := _real(place)).is_relative_to(root):
            raise UsageError(f"{given}: is outside the root, {root}. Grade it separately, or widen --root.")
        path = real.relative_to(root).as_posix()
        path = path if path in files else spelling.of(real)
        if path.encode(errors="replace").decode() != path:
            raise UsageError(f"{given}: {BAD_NAME}")
        if force_exclude and path not in files and not place.is_dir():
            continue
        if specdojo and layout.is_left_out(f"{path}/" if place.is_dir() else path):
            raise UsageError(f"{given}: generated and trashed documents are not graded. Name its source.")
        selected.update(_under(path, files, walk) if place.is_dir() else [_document(path, place, given)])
    documents = {path for path in files if is_document(path)} | selected | set(config.templates)
    store = Store(root, config, sorted(documents), walk.failures, selected)
    if broken := next((path for path in config.templates if path in store.failures), None):
        raise UsageError(f"{broken}, a template in {CONFIG_FILE}: {store.failures[broken]}")
    data_files = sorted(path for path in files if path.lower().endswith(layout.DATA_SUFFIXES))
    return Corpus(root, config, sorted(selected), store, data_files)


def _real(path: Path) -> Path:
    # Windows takes no / in a path written \\?\C:\docs, as some programs hand it over.
    return Path(re.sub(r"^\\\\\?\\(?=\w:)", "", os.path.realpath(path)))


def _locate(path: Path, root: Path | None, here: Path) -> Path:
    """A link in the repository stays where it is, so that it cannot draw the root to its target."""
    path = as_saved(path)
    if root and not os.path.lexists(path) and os.path.lexists(as_saved(root / path)):
        path = as_saved(root / path)
    if not os.path.lexists(path):
        raise UsageError(f"{path}: no such file or folder. Check the path.")
    if (here / path).is_relative_to(here) and ".." not in path.parts and _marked(here):
        return here / path
    return _real(path) if path.is_dir() else _real(path.parent) / path.name


def _marked(folder: Path) -> Path | None:
    folders = (folder, *folder.parents)
    return next((f for f in folders if any(os.path.lexists(f / name) for name in _ROOT_MARKERS)), None)


def _find_root(places: list[Path], here: Path) -> Path:
    try:
        common = Path(os.path.commonpath([place if place.is_dir() else place.parent for place in places]))
    except ValueError as error:
        raise UsageError("The paths are on different drives. Grade them separately.") from error
    while common != _real(common):
        common = common.parent
    return _marked(common) or (here if common.is_relative_to(here) else common)


def _under(folder: str, files: set[str], walk: Walk) -> list[str]:
    prefix = "" if folder == "." else f"{folder}/"
    found = [path for path in files if path.startswith(prefix)]
    if not found and prefix:
        found = list(walk.files(folder))
    unlisted = (path for path in walk.failures if f"{path}/".startswith(prefix))
    return [*filter(is_document, found), *unlisted]


def _document(path: str, place: Path, given: str) -> str:
    if place.is_symlink() and not place.exists():
        raise UsageError(f"{given}: is a symlink that leads to no file. Mend the link.")
    if not place.is_file() or not path.lower().endswith(SUFFIXES):
        raise UsageError(f"{given}: is not a Markdown file. Name one that ends in {', '.join(SUFFIXES)}.")
    return path
