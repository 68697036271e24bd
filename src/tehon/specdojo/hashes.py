"""The `content_hash` by which SpecDojo tells whether an inline grade still fits its text."""

import hashlib
import re
from collections.abc import Sequence
from typing import Any

import yaml

from tehon.documents.document import Document
from tehon.specdojo.yaml_text import serialize
from tehon.structured import yaml_nodes

# Unlike tehon, SpecDojo also takes such a line out of a code block.
_FINDING_LINE = re.compile(
    r"[ \t]*<!--[ \t]*specdojo:finding[ \t]+id=\S+[ \t]+severity=[a-z]+[ \t].*-->[ \t]*"
)
_TAG = "tag:yaml.org,2002:"
_TYPED = re.compile(r"(?i:true|false|null)|~|-?[0-9]+(\.[0-9]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}|")


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def inline_hash(document: Document, body: Sequence[str]) -> str:
    """The hash of the document's front matter with `body`, whose lines may include finding comments."""
    return sha256(f"{_front(document)}\n{_body(body, document)}")


def inline_hashes(document: Document) -> set[str]:
    """Also as it was before a formatter moved the blank lines round comments at either end of the body."""
    body = _body(document.lines[document.front.end :], document)
    bare = body.strip("\n")
    front = _front(document)
    return {sha256(f"{front}\n{text}") for text in (body, f"{bare}\n", f"{bare}\n\n", f"\n{bare}\n")}


def _body(lines: Sequence[str], document: Document) -> str:
    lines = "\n".join(lines).lstrip("\n").split("\n")
    text = "".join(line.rstrip(" \t") + "\n" for line in lines if not _FINDING_LINE.fullmatch(line))
    return re.sub("\n{3,}", "\n\n", text if document.text.endswith(("\n", "\r")) else text.removesuffix("\n"))


def _front(document: Document) -> str:
    """The front matter without the grade, as js-yaml prints it with sorted keys."""
    front = document.front
    if front.syntax != "yaml" or not front.data:
        return ""
    root = yaml_nodes("\n".join(document.front_lines) + "\n")
    return serialize(_canonical(root, front.data))


def _canonical(node: Any, data: Any) -> yaml.Node:
    """`data` says which keys stay; the node, which scalars were quoted and so are text."""
    if isinstance(data, dict):
        nodes = {key.value: (key, value) for key, value in node.value}
        pairs = [(_scalar(nodes[key][0]), _canonical(nodes[key][1], data[key])) for key in sorted(data)]
        return yaml.MappingNode(_TAG + "map", pairs)
    if isinstance(data, list):
        return yaml.SequenceNode(_TAG + "seq", list(map(_canonical, node.value, data)))
    return _scalar(node)


def _scalar(node: Any) -> yaml.Node:
    text = node.value
    if node.style or not _TYPED.fullmatch(text):
        return yaml.ScalarNode(_TAG + "str", text, style="|" if "\n" in text else None)
    if text in ("", "~") or text.lower() == "null":
        return yaml.ScalarNode(_TAG + "null", "null")
    if text.isalpha():
        return yaml.ScalarNode(_TAG + "bool", text.lower())
    if text.count("-") == 2:
        return yaml.ScalarNode(_TAG + "timestamp", f"{text}T00:00:00.000Z")
    text = re.sub(r"^(-?)0+(?=\d)", r"\1", text.rstrip("0").rstrip(".") if "." in text else text)
    return yaml.ScalarNode(_TAG + ("float" if "." in text else "int"), text)
