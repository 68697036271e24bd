"""Front matter against a JSON Schema from the repository."""

import json
import re
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.files import inside, read_text
from tehon.structured import parse_toml, parse_yaml, yaml_nodes

# Only a base for relative `$ref`s: `_retrieve` does all the reading.
_BASE = "file://tehon/"
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")


class Schema:
    """A `$ref` may name another file under the root. Nothing is fetched."""

    def __init__(self, root: Path, path: str, encoding: str) -> None:
        self._encoding = encoding
        self._root = root
        self._path = path
        self._resources: dict[str, Resource[Any]] = {}
        contents = self._retrieve(_BASE + path).contents
        registry: Registry[Any] = Registry(retrieve=self._retrieve)  # type: ignore[call-arg]
        dialect = validator_for(contents, default=Draft202012Validator)
        self._validator = dialect(
            {"$ref": _BASE + path}, registry=registry, format_checker=dialect.FORMAT_CHECKER
        )

    def violations(self, document: Document) -> list[tuple[list[str], str, str]]:
        """For each: the keys that lead to the value, the keyword that it breaks, and the message."""
        try:
            errors = list(self._validator.iter_errors(_typed_front(document)))
        except Unresolvable as error:
            raise UsageError(
                f"{self._path}: cannot follow `{error.ref}`. Point it at a schema under the root."
            ) from error
        except RecursionError as error:
            raise UsageError(f"{self._path}: its `$ref`s go round in a circle. Mend them.") from error
        return sorted((list(map(str, e.absolute_path)), str(e.validator), e.message[:300]) for e in errors)

    def _retrieve(self, address: str) -> Resource[Any]:
        if address not in self._resources:
            if not address.startswith(_BASE):
                raise LookupError(address)
            self._resources[address] = Resource.from_contents(
                self._read(address.removeprefix(_BASE)), DRAFT202012
            )
        return self._resources[address]

    def _read(self, path: str) -> Any:
        try:
            text = read_text(inside(self._root, path), path, self._encoding)
            contents = (
                json.loads(text) if path.endswith(".json") else _typed_yaml(text, parse_yaml(text, path))
            )
            if not isinstance(contents, dict):
                raise SchemaError("expected an object")
            validator_for(contents, default=Draft202012Validator).check_schema(contents)
        except FileError as error:
            raise UsageError(str(error)) from error
        except (ValueError, SchemaError, RecursionError) as error:
            raise UsageError(
                f"{path}: is not a JSON Schema: {str(error).splitlines()[0]}. Mend it."
            ) from error
        # Its neighbours are found by where it is, whatever address it gives itself.
        return {key: value for key, value in contents.items() if key != "$id"}


def _typed_front(document: Document) -> Any:
    """Front matter is read as text throughout, but a schema tells numbers and booleans from strings."""
    front = document.front
    text = "\n".join(document.front_lines) + "\n"
    if front.syntax != "toml":
        return _typed_yaml(text, front.data)
    data = json.loads(json.dumps(parse_toml(text, document.path), default=lambda moment: moment.isoformat()))
    return {key: value for key, value in data.items() if key in front.data}


def _typed_yaml(text: str, data: Any) -> Any:
    return _typed(yaml_nodes(text), data) if data else {}


def _typed(node: yaml.Node | None, data: Any) -> Any:
    """As in YAML 1.2: `no` and dates stay strings. An inline grade, which `data` lacks, is left out."""
    if isinstance(node, yaml.MappingNode):
        latest = {key.value: value for key, value in node.value}
        return {key: _typed(latest[key], item) for key, item in data.items()}
    if isinstance(node, yaml.SequenceNode):
        return [_typed(value, item) for value, item in zip(node.value, data, strict=True)]
    if isinstance(node, yaml.ScalarNode) and not node.style:
        if data in ("", "~"):
            return None
        return json.loads(data.lower()) if _LITERAL.fullmatch(data.lower()) else data
    return data
