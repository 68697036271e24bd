"""Writing a document's new text over its file, and over nothing else."""

import codecs
import os
from pathlib import Path

from tehon.documents.document import Document
from tehon.errors import FileError
from tehon.files import decode, inside, read_bytes, write_bytes

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def save(root: Path, document: Document, text: str, encoding: str = "utf-8") -> bool:
    """Whether the file was written. Its byte order mark, encoding and mode stay."""
    if text == document.text:
        return False
    name = document.path
    path = inside(root, name)
    data = read_bytes(path, name)
    found, codec = decode(data, name, encoding)
    if found != document.text:
        raise FileError(name, "was edited during the run, so nothing was written to it. Run again.")
    if not os.access(path, os.W_OK):  # replacing a file asks only its folder for leave
        raise FileError(name, "is read-only, so nothing was written to it. Make it writable.")
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    try:
        # Shift_JIS has two codes for some characters, and writes one code for some pairs of characters.
        new = mark + text.encode(codec)
        faithful = mark + found.encode(codec) == data
    except UnicodeEncodeError as error:
        cause = f"{codec} cannot hold U+{ord(error.object[error.start]):04X}"
        raise FileError(name, f"{cause}, so nothing was written. Save the file as UTF-8.") from error
    if not faithful:
        raise FileError(name, f"writing it as {codec} would alter other bytes. Save the file as UTF-8.")
    write_bytes(path, new, name)
    return True
