"""Links that led somewhere at an earlier commit. Deleting a file breaks documents that nobody touched."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from posixpath import dirname

from tehon.corpus.corpus import Corpus
from tehon.corpus.links import links_of, readings
from tehon.corpus.roles import stem
from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.files import composed


class EarlierTargets:
    """`files` are all that were there, and `texts` those of the documents edited or deleted since."""

    def __init__(self, corpus: Corpus, files: Iterable[str], texts: Mapping[str, str]) -> None:
        self._corpus = corpus
        self._texts = texts
        self._paths: set[str] = set()
        for path in map(composed, files):
            while path and path not in self._paths:
                self._paths.add(path)
                path = dirname(path)

    def had(self, source: str, target: str) -> bool:
        """`target` is a link's path, or the id in an [[id]]."""
        paths = map(composed, readings(source, target))
        return not self._paths.isdisjoint(paths) or composed(target) in self._ids

    def has_lost_one(self, path: str) -> bool:
        summary, links = self._corpus.summaries.get(path), links_of(self._corpus)
        dead = (it for it in (summary.links if summary else ()) if links.resolve(path, it) is None)
        return any(self.had(path, target.removeprefix("[[")) for target in dead)

    @cached_property
    def _ids(self) -> set[str]:
        names = [stem(path) for path in self._texts if path not in self._corpus.summaries]
        for path, text in self._texts.items():
            with suppress(FileError):
                names.append(Document(path, text).name)
        return set(map(composed, names))
