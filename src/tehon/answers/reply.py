"""A whole reply, in whichever of the two forms it came."""

from tehon.answers.answer import Answers, without_thinking
from tehon.answers.markers import has_markers, parse_markers
from tehon.answers.submission import Submission, answers_in, decode_json
from tehon.documents.document import split_lines
from tehon.errors import ReplyError
from tehon.files import composed


def parse_reply(text: str) -> Answers | Submission:
    lines = without_thinking(split_lines(text.removeprefix("\ufeff")))
    return parse_markers(lines) if has_markers(lines) else decode_json(lines, Submission)


def answers_for(reply: Answers | Submission, path: str, rubric: str) -> Answers:
    if isinstance(reply, Answers):
        return reply
    if reply.rubric not in (None, rubric):
        raise ReplyError(f"it answers the rubric `{reply.rubric}`, not `{rubric}`. Run `tehon plan` again.")
    entries = [entry for entry in reply.documents if submitted_path(entry.path) == composed(path)]
    if len(entries) != 1:
        raise ReplyError(f"`documents` has {len(entries)} entries with the path {path}. Give it one.")
    return answers_in(entries[0])


def submitted_path(path: str) -> str:
    return composed(path).replace("\\", "/").removeprefix("./")
