"""The built-in rubric, and a project's own file that replaces or extends it."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tehon.errors import FileError
from tehon.files import inside, read_text
from tehon.rubrics.rubric import Identifier, Level, Rubric, Viewpoint
from tehon.structured import convert, parse_yaml, suggestion
from tehon.widths import narrow_forms
from tehon.wording import DATA, Language


class RubricFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: Identifier
    extends: Literal["tehon"] | None = None
    pass_score: Annotated[int, Meta(ge=0, le=100)] = 70
    weights: dict[str, Annotated[int, Meta(gt=0)]] = {}
    levels: dict[Level, str] = {}
    viewpoints: tuple[Viewpoint, ...] = ()
    disabled: tuple[str, ...] = ()


@cache
def built_in(language: Language) -> Rubric:
    name = f"rubric.{language}.yaml"
    return _combine(_read(DATA / name, name), None, name)


def load_rubric(root: Path, name: str, language: Language, encoding: str) -> Rubric:
    """What the file leaves to the built-in rubric comes in `language`."""
    return _combine(_read(inside(root, name), name, encoding), built_in(language), name)


def _read(path: Path, name: str, encoding: str | None = None) -> RubricFile:
    data = parse_yaml(read_text(path, name, encoding), name)
    return convert(_with_narrow_numbers(data), RubricFile, name)


def _with_narrow_numbers(data: object) -> object:
    """Keys and values that are nothing but full-width digits, in ASCII."""
    if isinstance(data, dict):
        return {_with_narrow_numbers(key): _with_narrow_numbers(value) for key, value in data.items()}
    return narrow_forms(data) if isinstance(data, str) and data.isdecimal() else data


def _combine(file: RubricFile, default: Rubric | None, name: str) -> Rubric:
    base = default if file.extends else None
    own = {viewpoint.id: viewpoint for viewpoint in file.viewpoints}
    if len(own) < len(file.viewpoints):
        raise FileError(name, "two viewpoints have the same id. Rename one.")
    viewpoints = {viewpoint.id: viewpoint for viewpoint in (base.viewpoints if base else ())} | own
    for unwanted in file.disabled:
        if viewpoints.pop(unwanted, None) is None:
            hint = suggestion(unwanted, viewpoints) or " Remove it."
            raise FileError(name, f"`disabled` names the unknown viewpoint `{unwanted}`.{hint}")
    if not any(viewpoint.judged for viewpoint in viewpoints.values()):
        raise FileError(name, "has no viewpoint for a judge. Add one, or `extends: tehon`.")
    weights = (base.weights if base else {}) | file.weights
    for viewpoint in viewpoints.values():
        if viewpoint.category not in weights:
            hint = suggestion(viewpoint.category, weights) or " Add it to `weights`."
            raise FileError(
                name, f"`{viewpoint.id}`: the category `{viewpoint.category}` has no weight.{hint}"
            )
    levels = dict(enumerate(default.levels if default else ())) | file.levels
    return Rubric(
        id=file.id,
        pass_score=file.pass_score,
        weights=weights,
        levels=tuple(levels[level] for level in range(5)),
        viewpoints=tuple(viewpoints.values()),
    )
