"""Whether a link's `#fragment` names a place on its page."""

import re
from functools import cached_property
from urllib.parse import unquote

from tehon.documents.document import Document
from tehon.documents.sections import letters

_NAMED = re.compile(r"""(?:\b(?:id|name)=["']?|\{:? ?#)([^\s"'>}]{1,200})""")
_BUILT_IN = re.compile(r"top$|readme$|L\d|:~:|fn|[/^]")


class Fragments:
    """Generators differ in punctuation and numbering, so only letters and digits are compared."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._keys = {section.key for section in document.sections}

    def __contains__(self, fragment: str) -> bool:
        fragment = unquote(fragment).removeprefix("user-content-")
        if _BUILT_IN.match(fragment) or letters(fragment) in self._keys:
            return True
        return any(letters(text) in self._all for text in (fragment, re.sub(r"[-_]\d+$", "", fragment)))

    @cached_property
    def _all(self) -> set[str]:
        document = self._document
        names = [title for section in document.sections for title in (section.title, section.key)]
        marked = [it for it in document.lines if "id=" in it or "name=" in it or ("{" in it and "#" in it)]
        names += _NAMED.findall("\n".join(marked))
        # Headings inside lists, quotes and HTML are no sections, but have anchors.
        names += [line.lstrip("#> -*") for line in document.visible if "# " in line[:12]]
        return set(map(letters, names))
