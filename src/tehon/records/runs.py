"""The folder .tehon/runs/: saved plans and raw replies, a folder for each document."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tehon.errors import FileError
from tehon.files import STATE_FOLDER, inside, read_text, scratch_folder, write_bytes
from tehon.findings import Finding
from tehon.grades.grade import Conditions
from tehon.judges.protocol import Request
from tehon.records.record import file_stem

RUNS = f"{STATE_FOLDER}/runs"


class SavedPlan(Struct, frozen=True, kw_only=True):
    """What `apply` must know of a plan. A reply's line numbers count in `text`."""

    id: str
    document: str
    path: str
    text: str
    conditions: Conditions
    earlier: tuple[Finding, ...]
    fresh: bool
    saved_at: float
    answered: bool = False


class Runs:
    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _folder(self) -> Path:
        return scratch_folder(self._root, "runs")

    def place(self, document: str, file: str) -> Path:
        """Where a file about the document of that name goes."""
        return inside(self._root, self._folder / file_stem(document) / file)

    def save_plan(self, plan: SavedPlan) -> None:
        self._write(plan.document, f"{plan.id}.plan.json", plan)

    def mark_answered(self, plan: SavedPlan) -> None:
        self.save_plan(replace(plan, answered=True))

    def plan(self, plan_id: str, document: str) -> SavedPlan | None:
        """Among the plans of that document first, as looking through all takes longer."""
        folders = (file_stem(document), "*") if plan_id.isalnum() else ()
        return next((plan for it in folders for plan in self._plans(f"{it}/{plan_id}.plan.json")), None)

    def plans_for(self, document: str) -> list[SavedPlan]:
        return sorted(self._plans(f"{file_stem(document)}/*.plan.json"), key=lambda plan: plan.saved_at)

    def save_replies(self, document: str, name: str, exchanges: list[tuple[Request, str]]) -> None:
        """What was sent and what came back. Text that several requests share is kept once."""
        shared = list(dict.fromkeys(request.shared for request, _ in exchanges))
        asked = [
            {"shared": shared.index(request.shared), "question": request.question, "reply": reply}
            for request, reply in exchanges
        ]
        self._write(document, f"{name}.replies.json", {"shared": shared, "exchanges": asked})

    def seed_of_unfinished(self, run: str) -> int | None:
        with suppress(FileError, ValueError):
            return int(read_text(inside(self._root, f"{RUNS}/{run}.unfinished")))
        return None

    def begin(self, run: str, seed: int) -> None:
        with suppress(FileError):  # The run goes on; it just cannot be resumed with the same draw.
            write_bytes(self._folder / f"{run}.unfinished", str(seed).encode(), RUNS)

    def finish(self, run: str) -> None:
        with suppress(OSError, FileError):
            (self._folder / f"{run}.unfinished").unlink()

    def _write(self, document: str, file: str, value: object) -> None:
        write_bytes(self.place(document, file), msgspec.json.encode(value), RUNS, durable=False)

    def _plans(self, pattern: str) -> Iterator[SavedPlan]:
        for path in inside(self._root, RUNS).glob(pattern):
            with suppress(FileError, msgspec.DecodeError):  # as good as absent: `tehon plan` writes it anew
                yield msgspec.json.decode(read_text(inside(self._root, path)), type=SavedPlan)
