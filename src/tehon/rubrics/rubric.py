"""The rubric as a value."""

from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from tehon.files import digest

Level = Annotated[int, Meta(ge=0, le=4)]
Identifier = Annotated[str, Meta(pattern=r"^[\w][\w.:-]*\Z", max_length=80)]


class Viewpoint(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One question. `level_4` and `level_3` tell the top two levels apart."""

    id: Identifier
    category: str
    title: str
    checks: tuple[str, ...]
    passing: str = ""
    failing: str = ""
    level_4: str = ""
    level_3: str = ""
    # False where code alone decides the level.
    judged: bool = True


class Rubric(Struct, frozen=True, kw_only=True, dict=True):
    """`levels` describes levels 0 to 4, in that order."""

    id: str
    pass_score: int
    weights: dict[str, int]
    levels: tuple[str, ...]
    viewpoints: tuple[Viewpoint, ...]

    @cached_property
    def judged(self) -> tuple[Viewpoint, ...]:
        return tuple(viewpoint for viewpoint in self.viewpoints if viewpoint.judged)

    @cached_property
    def by_category(self) -> dict[str, list[str]]:
        """The viewpoints' ids."""
        ids: dict[str, list[str]] = {}
        for viewpoint in self.viewpoints:
            ids.setdefault(viewpoint.category, []).append(viewpoint.id)
        return ids

    @cached_property
    def hash(self) -> str:
        return digest(msgspec.json.encode(self, order="sorted").decode())


class Criterion(Struct, frozen=True):
    """A condition for calling one document done. A judge answers it; it never changes the score."""

    id: str
    text: str
    roles: tuple[str, ...] = ()
    viewpoint: str = ""
