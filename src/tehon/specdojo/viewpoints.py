"""SpecDojo's viewpoints file, and the rubric that it gives a document."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tehon.errors import FileError
from tehon.rubrics.rubric import Identifier, Level, Rubric, Viewpoint
from tehon.specdojo.inheritance import read_viewpoints
from tehon.structured import convert, suggestion
from tehon.wording import say

Target = Literal["kata", "deliverable"]


class _Kinds(Struct, frozen=True):
    """Rulebook ids. `unclassified` is for documents that follow no rulebook."""

    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    unclassified: Literal["include", "exclude"] = "include"

    def admit(self, rulebook: str | None) -> bool:
        if rulebook is None:
            return self.unclassified == "include"
        return rulebook not in self.exclude and (self.include is None or rulebook in self.include)


class _Viewpoint(Struct, frozen=True):
    id: Identifier
    category: str
    check: str
    title: str = ""
    evidence: str = ""
    evaluation: Literal["agent", "human", "deterministic", "referential", "discretionary"] | None = None
    continuous: bool | None = None
    grade_targets: tuple[Target, ...] = ("kata", "deliverable")
    document_kinds: _Kinds = _Kinds()

    @property
    def first_edition(self) -> bool:
        return self.continuous is not None or self.evaluation in ("agent", "human")


class _Level(Struct, frozen=True):
    level: Level
    name: str = ""
    description: str = ""


class _Scale(Struct, frozen=True):
    id: Identifier
    pass_score: Annotated[int, Meta(ge=0, le=100)]
    levels: tuple[_Level, ...]
    weights: dict[Target, dict[str, Annotated[int, Meta(ge=0)]]]


class _Category(Struct, frozen=True):
    id: str


class _RoleSet(Struct, frozen=True):
    viewpoints: tuple[str, ...] = ()


class Viewpoints(Struct, frozen=True):
    grade_rubric: _Scale
    viewpoints: tuple[_Viewpoint, ...] = ()
    categories: tuple[_Category, ...] | None = None
    role_viewpoint_sets: tuple[_RoleSet, ...] | None = None

    @property
    def graded(self) -> list[_Viewpoint]:
        """The first edition of the format grades only what is `continuous`; the second, everything."""
        if not any(viewpoint.first_edition for viewpoint in self.viewpoints):
            return list(self.viewpoints)
        return [item for item in self.viewpoints if item.continuous and item.evaluation != "human"]

    def rubric(self, target: Target, rulebook: str | None) -> Rubric:
        scale = self.grade_rubric
        levels = {
            item.level: ": ".join(filter(None, (item.name, item.description.strip())))
            for item in scale.levels
        }
        return Rubric(
            id=scale.id,
            pass_score=scale.pass_score,
            weights=scale.weights.get(target, {}),
            levels=tuple(levels[level] for level in range(5)),
            viewpoints=tuple(
                _as_viewpoint(item)
                for item in self.graded
                if target in item.grade_targets and item.document_kinds.admit(rulebook)
            ),
        )


def load_viewpoints(root: Path, name: str, encoding: str) -> Viewpoints | None:
    """None where the file serves reviews only."""
    data = read_viewpoints(root, name, encoding)
    if "grade_rubric" not in data:
        return None
    file = convert(data, Viewpoints, name)
    if fault := next(_faults(file), None):
        raise FileError(name, fault)
    return file


def _as_viewpoint(item: _Viewpoint) -> Viewpoint:
    checks = [item.check.strip()]
    if evidence := item.evidence.strip():
        checks.append(say("en" if item.check.isascii() else "ja", "specdojo.evidence", evidence=evidence))
    return Viewpoint(
        id=item.id,
        category=item.category,
        title=item.title or item.id,
        checks=tuple(checks),
        judged=item.evaluation != "deterministic",
    )


def _faults(file: Viewpoints) -> Iterator[str]:
    if sorted(item.level for item in file.grade_rubric.levels) != [0, 1, 2, 3, 4]:
        yield "`grade_rubric.levels` must describe each level from 0 to 4 once. Mend it there."
    second_edition = any(item.evaluation in ("referential", "discretionary") for item in file.viewpoints)
    categories = [category.id for category in file.categories or ()]
    assigned = dict.fromkeys(name for group in file.role_viewpoint_sets or () for name in group.viewpoints)
    for item in file.viewpoints:
        if second_edition and item.first_edition:
            yield (
                f"`{item.id}` has `continuous` or an `evaluation` of agent or human, which do not mix with "
                "referential and discretionary. Remove `continuous`, and choose one of those two."
            )
        if file.categories is not None and item.category not in categories:
            hint = suggestion(item.category, categories) or " Add it to `categories`."
            yield f"`{item.id}` has the unknown category `{item.category}`.{hint}"
        if file.role_viewpoint_sets is not None and item.id not in assigned:
            yield f"`{item.id}` is in no role's set. Add it to `role_viewpoint_sets`."
    for item in file.graded if second_edition else ():
        for target in item.grade_targets:
            if not file.grade_rubric.weights.get(target, {}).get(item.category):
                yield f"`{item.id}`: `{item.category}` has no weight. Add it to `weights.{target}`."
    if all(item.evaluation == "deterministic" for item in file.graded):
        yield "has a `grade_rubric`, but no viewpoint for a judge. Add one."
