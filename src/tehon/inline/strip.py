"""The text of a document as it was before any inline grade."""

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.inline.text import Edit, edited
from tehon.inline.toml_key import remove_toml
from tehon.inline.yaml_key import remove_yaml
from tehon.specdojo.comments import added_lines

# Front matter that holds only a grade goes with it, and so does the blank line below. Where either was
# there before, the grade says so under this key.
KEEP = "strip_keeps"
KEEP_FENCES = "front-matter"
KEEP_BLANK = "blank-line"


def without_grade(document: Document) -> str:
    return ungraded(document).text


def ungraded(document: Document) -> Document:
    plain = document
    if added := added_lines(document):
        plain = Document(document.path, edited(document.text, (Edit(line - 1, line) for line in added)))
    while plain.front.grade is not None:
        plain = _without_key(plain)
    return plain


def _without_key(document: Document) -> Document:
    front = document.front
    inner = document.front_lines
    edit = remove_toml(inner) if front.syntax == "toml" else remove_yaml(inner)
    if edit is not None:
        keep = (front.grade or {}).get(KEEP)
        if front.syntax == "yaml" and edit == Edit(0, len(inner)) and keep != KEEP_FENCES:
            blank = keep != KEEP_BLANK and document.lines[front.end : front.end + 1] == [""]
            edit = Edit(front.line - 1, front.end + 1 if blank else front.end)
        else:
            edit = Edit(front.line + edit.start, front.line + edit.stop, edit.lines)
        plain = Document(document.path, edited(document.text, [edit]))
        if plain.front.data == front.data:
            return plain
    raise FileError(document.path, "its inline grade is tangled with other keys. Remove the grade by hand.")
