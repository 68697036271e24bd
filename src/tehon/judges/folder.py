"""A judge that is a folder: plans go in, and somebody saves the replies beside them."""

import os
from pathlib import Path

from tehon.errors import FileError, JudgeError, JudgeUnavailable, ReplyPending
from tehon.files import digest, inside, read_text, write_bytes
from tehon.judges.protocol import Reply, Request, Usage
from tehon.judges.settings import Setup


class FolderJudge:
    structured = False
    keeps_replies = True  # a reply may be corrected in place, so a cache would hide the correction

    def __init__(self, setup: Setup) -> None:
        self.name = setup.name or "folder"
        # A reply is tied to its plan by the id, wherever the folder is moved or reached from.
        self.identity = digest("folder", self.name)
        self.trusted = setup.settings.trusted
        self._context_size = setup.settings.context_size
        self.folder = (setup.home / Path(setup.target).expanduser()).resolve()
        self._shown = self.folder if setup.name else Path(setup.target)

    def context_size(self) -> int | None:
        return self._context_size

    def ask(self, request: Request) -> Reply:
        plan, reply = f"{request.id}.plan.md", f"{request.id}.reply.md"
        try:
            data = request.question.encode(errors="replace")
            write_bytes(self.folder / plan, data, str(self._shown / plan))
        except FileError as error:
            raise JudgeUnavailable(str(error)) from error
        if text := self._saved(reply, request.encoding):
            return Reply(text, Usage())
        raise ReplyPending(
            f"waiting for a reply. Answer each {self._shown / 'ID.plan.md'}, save the reply as "
            f"{self._shown / 'ID.reply.md'}, and run again."
        )

    def _saved(self, name: str, encoding: str) -> str | None:
        try:
            path = inside(self.folder, name)
            text = read_text(path, str(self._shown / name), encoding) if os.path.lexists(path) else ""
        except FileError as error:
            raise JudgeError(str(error)) from error
        return text if text.strip() else None
