"""What a file is for, as far as its name and place tell."""

import re
from posixpath import basename, dirname
from typing import Literal
from unicodedata import normalize

from tehon.corpus.summary import Summary
from tehon.corpus.vocabulary import pattern, words

# Only a member is held to its kind's norm, or teaches it.
Role = Literal["member", "template", "index", "stub", "housekeeping"]

_NUMBER = re.compile(r"(?:[^\W\d]{1,8}[-_ ]?)?(\d+)(?:[-_. ]|$)")
_FOLDER_PAGES = ("readme", "index")


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].lower()


def is_folder_page(path: str) -> bool:
    return stem(path) in _FOLDER_PAGES


def own_name(path: str) -> str:
    """A README goes by the name of its folder."""
    name = stem(path)
    return basename(dirname(path)).lower() if name in _FOLDER_PAGES else name


def serial(path: str) -> int | None:
    """The number in 0007-title.md, eip-7.md or 0007-title/README.md."""
    match = _NUMBER.match(own_name(path))
    return int(match[1][:18]) if match else None


def role_of(path: str, summary: Summary) -> Role:
    name = stem(path)
    if summary.type.lower() == "template" or is_named_template(path):
        return "template"
    if summary.stub:
        return "stub"
    if name.partition(".")[0] in words("index_names") or (is_folder_page(path) and serial(path) is None):
        return "index"
    return "housekeeping" if name.partition(".")[0] in words("housekeeping_names") else "member"


def is_named_template(path: str) -> bool:
    """0042-use-an-html-template.md is a decision about templates, not a template."""
    named = pattern("template_names").search(normalize("NFC", own_name(path)))
    if named and serial(path) in (None, 0, 9999):
        return True
    return basename(dirname(path)).lower() in words("template_folders")
