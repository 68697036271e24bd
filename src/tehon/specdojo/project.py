"""A SpecDojo project. Its catalog and viewpoints are read when first asked for."""

import posixpath
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tehon.documents.document import Document
from tehon.errors import FileError, UsageError, as_usage_error
from tehon.files import inside, read_text
from tehon.findings import Finding
from tehon.rubrics.rubric import Criterion, Rubric
from tehon.specdojo.catalog import Entry, read_catalog
from tehon.specdojo.checks import CHECKS, check
from tehon.specdojo.inheritance import common_file
from tehon.specdojo.layout import MARKER, NAMESPACE, declared_links, is_left_out, is_specdojo, kata_kind
from tehon.specdojo.viewpoints import Target, Viewpoints, load_viewpoints
from tehon.structured import suggestion
from tehon.wording import Language

CONFIG = f"{MARKER}/specdojo.config.json"


class _Paths(Struct, frozen=True):
    base_path: str | None = None
    execution_path: str | None = None
    viewpoints_path: str | None = None
    catalog_path: str | None = None


class _Config(Struct, frozen=True):
    current_project: str | None = None
    projects: dict[str, _Paths] = {}


class Project:
    """`id` is None where the configuration lists no project."""

    def __init__(self, root: Path, name: str | None, paths: _Paths, encoding: str) -> None:
        self.root = root
        self._encoding = encoding
        self.id = name
        self._paths = paths
        self._rubrics: dict[tuple[Target, str | None], Rubric] = {}

    def target_of(self, path: str) -> Target | None:
        if is_left_out(path):
            return None
        if kata_kind(path):
            return "kata"
        entry = self._catalog.get(path)
        return "deliverable" if entry and not entry.generated else None

    def graded_as(self, document: Document) -> Target | None:
        """Like SpecDojo, this takes a document of its own that the catalog omits for a deliverable."""
        path = document.path
        if target := self.target_of(path):
            return target
        left_out = path in self._catalog or is_left_out(path)
        return "deliverable" if is_specdojo(document) and not left_out else None

    def rubric_for(self, document: Document) -> Rubric | None:
        """None without a `grade_rubric`, and for a document that is not SpecDojo's to grade."""
        if self._viewpoints is None or (target := self.graded_as(document)) is None:
            return None
        key = target, _rulebook(document)
        if key not in self._rubrics:
            self._rubrics[key] = self._viewpoints.rubric(*key)
        # With no viewpoint for a judge, it would pass unread.
        return self._rubrics[key] if self._rubrics[key].judged else None

    def code_findings(self, document: Document, language: Language) -> list[Finding]:
        rubric = self.rubric_for(document)
        names = (item.id for item in (rubric.viewpoints if rubric else ()) if not item.judged)
        return [finding for name in names if name in CHECKS for finding in check(name, document, language)]

    def done_criteria(self, path: str) -> tuple[Criterion, ...]:
        return self._catalog[path].criteria if self.target_of(path) == "deliverable" else ()

    def dependencies(self, path: str) -> list[str]:
        """Paths under the root. They may be YAML files, or not written yet."""
        entry = self._catalog.get(path)
        return [name for name in (entry.depends_on if entry else ()) if not name.startswith("../")]

    @property
    def grade_folder(self) -> str | None:
        """Where SpecDojo keeps its results, from the root."""
        execution = self._under_base(self._paths.execution_path)
        return execution and posixpath.normpath(f"{execution}/grade")

    def _under_base(self, path: str | None) -> str | None:
        return path and posixpath.normpath(
            f"{self._paths.base_path or ''}/{path}".replace("\\", "/").lstrip("/")
        )

    @cached_property
    def _catalog(self) -> dict[str, Entry]:
        folder = self._under_base(self._paths.catalog_path)
        with as_usage_error():
            return read_catalog(self.root, folder, self._encoding) if folder else {}

    @cached_property
    def _viewpoints(self) -> Viewpoints | None:
        with as_usage_error():
            name = self._under_base(self._paths.viewpoints_path) or common_file(self.root)
            # A new project names its viewpoints file before it has one.
            if name and inside(self.root, name).exists():
                return load_viewpoints(self.root, name, self._encoding)
        return None


def open_project(root: Path, project: str | None = None, encoding: str = "utf-8") -> Project | None:
    """The project named, else the current one, else the first."""
    if not (root / MARKER).is_dir():
        if project:
            raise UsageError(f"There is no {CONFIG} to name the project `{project}`. Leave out --project.")
        return None
    with as_usage_error():
        config = _read_config(root, encoding)
    name = project or config.current_project or next(iter(config.projects), None)
    if name is None:
        return Project(root, None, _Paths(), encoding)
    if name not in config.projects:
        hint = suggestion(name, config.projects) or f" It lists: {', '.join(config.projects) or 'none'}."
        raise UsageError(f"{CONFIG} has no project `{name}`.{hint}")
    return Project(root, name, config.projects[name], encoding)


def _read_config(root: Path, encoding: str) -> _Config:
    path = inside(root, CONFIG)
    try:
        return (
            msgspec.json.decode(read_text(path, CONFIG, encoding), type=_Config)
            if path.exists()
            else _Config()
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(CONFIG, f"{error}. Mend it there.") from error


def _rulebook(document: Document) -> str | None:
    """The rulebook that it follows, that it is, or that documents made from it follow."""
    made: Any = document.meta
    for key in ("frontmatter_template", NAMESPACE):
        made = made.get(key) if isinstance(made, dict) else None
    own: Any = {"rulebook": document.id} if document.field("type") == "rulebook" else None
    places = (keys for keys in (document.meta, own, made) if isinstance(keys, dict))
    return next((name for keys in places for name in declared_links(keys).get("rulebook", ())), None)
