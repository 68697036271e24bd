"""Which documents of a kind are good."""

from collections.abc import Callable, Mapping, Sequence
from posixpath import dirname
from typing import Any

from tehon.corpus.expectation import FEWEST_GOOD
from tehon.corpus.roles import is_folder_page, stem
from tehon.corpus.status import known_status, plain, usual_statuses
from tehon.corpus.summary import Summary
from tehon.corpus.vocabulary import words


class Goodness:
    """`chosen` are the good statuses that tehon.toml gives, and `data_files` YAML and JSON by folder."""

    def __init__(
        self,
        members: Sequence[str],
        summaries: Mapping[str, Summary],
        chosen: Sequence[str] | None,
        data_files: Mapping[str, list[str]],
        read: Callable[[str], dict[str, Any]],
    ) -> None:
        self._summaries = summaries
        self._data_files = data_files
        self._read = read
        self._good_statuses = words("good_statuses") if chosen is None else tuple(map(plain, chosen))
        self._known = (*self._good_statuses, *usual_statuses())
        self._statuses: dict[str, tuple[str, str]] = {}
        # A site's `draft: true` says that pages without it are published.
        marked = [path for path in members if self.status(path)[0] and "draft" not in summaries[path].keys]
        enough = sum(map(self.has_good_status, marked)) > FEWEST_GOOD
        # Where only the odd document is marked, being there is the approval.
        self.unmarked_are_good = len(marked) * (10 if enough else 2) < len(members)
        # In order, and quick to look up.
        self.good = dict.fromkeys(
            path
            for path in members
            if summaries[path].size
            if self.has_good_status(path) or (self.unmarked_are_good and not self.status(path)[0])
        )

    def has_good_status(self, path: str) -> bool:
        return self.status(path)[0] in self._good_statuses

    def status(self, path: str) -> tuple[str, str]:
        """The status, and where it was read."""
        if path not in self._statuses:
            self._statuses[path] = self._find(path)
        return self._statuses[path]

    def _find(self, path: str) -> tuple[str, str]:
        summary = self._summaries[path]
        if summary.status_in_front:
            return known_status(summary.status, self._known) or summary.status, "its front matter"
        for beside in self._data_files.get(dirname(path), ()):
            if is_folder_page(path) or stem(beside) == stem(path):
                status = self._read(beside).get("status")
                if isinstance(status, str) and status.strip():
                    return known_status(plain(status), self._known) or plain(status), beside
        # In the body a "Status" may be about anything, so only a known word counts.
        word = known_status(summary.status, self._known)
        return (word, "its text") if word else ("", "")
