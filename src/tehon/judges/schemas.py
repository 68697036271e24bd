"""A simpler schema, for servers that refuse the exact one."""

from typing import Any

Schema = dict[str, Any]

_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "pattern")


def loosened(schema: Schema) -> Schema:
    """The same shape without bounds, and with any string where `$defs` listed the document's lines."""
    return _loosen(schema, schema.get("$defs", {}))


def _loosen(node: Schema, definitions: Schema) -> Schema:
    if "$ref" in node:
        target = definitions[node["$ref"].rpartition("/")[2]]
        return {"type": target.get("type", "string")} if "enum" in target else _loosen(target, definitions)
    plain = {key: value for key, value in node.items() if key not in (*_BOUNDS, "$defs")}
    if "properties" in node:
        plain["properties"] = {key: _loosen(value, definitions) for key, value in node["properties"].items()}
    if "items" in node:
        plain["items"] = _loosen(node["items"], definitions)
    if "anyOf" in node:
        plain["anyOf"] = [_loosen(choice, definitions) for choice in node["anyOf"]]
    return plain
