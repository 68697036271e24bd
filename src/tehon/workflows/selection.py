"""Narrowing the documents asked for: by change, by stored grade, by shard."""

from collections.abc import Callable, Collection, Iterator, Sequence

from tehon.cores import Progress
from tehon.documents.document import Document
from tehon.errors import FileError, UsageError
from tehon.files import digest
from tehon.workflows.filters import Filters
from tehon.workflows.results import Problem
from tehon.workflows.workspace import Workspace


class Selection:
    def __init__(
        self,
        workspace: Workspace,
        filters: Filters,
        *,
        judges: Sequence[str] = (),
        pinned: Document | None = None,
    ) -> None:
        if filters.target and not workspace.project:
            raise UsageError(f"--target needs a SpecDojo project, and {workspace.root} has no .specdojo/.")
        self.problems: list[Problem] = []
        self._workspace = workspace
        self._filters = filters
        self._wanted: Callable[[Document], bool] = lambda _: True
        if filters.need_a_grade or filters.changed_only or filters.ungraded:
            from tehon.workflows.by_grade import ByGrade

            self._wanted = ByGrade(workspace, filters, judges, pinned).wants

    def paths(self) -> list[str]:
        """Those of this target and this shard."""
        return list(filter(self._in_scope, self._workspace.corpus.selected))

    def documents(
        self, among: Collection[str] | None = None, progress: Progress | None = None
    ) -> Iterator[Document]:
        """What cannot be read goes into `problems`."""
        paths = [path for path in self.paths() if among is None or path in among]
        taken = 0
        for done, path in enumerate(paths):
            if taken == self._filters.limit:
                break
            if progress:
                progress(done, len(paths))
            try:
                if self._wanted(document := self._workspace.corpus.document(path)):
                    taken += 1
                    yield document
            except FileError as error:
                self.problems.append(Problem.of(path, error))

    def _in_scope(self, path: str) -> bool:
        filters, project = self._filters, self._workspace.project
        if filters.target and project and project.target_of(path) != filters.target:
            return False
        # By hash, so that machines agree even if their lists of files differ.
        return not filters.shard or int(digest(path), 16) % filters.shard[1] == filters.shard[0] - 1
