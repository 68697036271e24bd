import codecs

import pytest
from disk import link, read_document

from tehon.errors import FileError
from tehon.inline.save import save


@pytest.mark.parametrize(
    ("mark", "codec", "configured"),
    [
        (b"", "utf-8", "utf-8"),
        (codecs.BOM_UTF8, "utf-8", "shift_jis"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "utf-8"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "utf-8"),
        (b"", "cp932", "shift_jis"),
    ],
)
def test_the_mark_the_encoding_and_the_mode_stay(tmp_path, mark, codec, configured):
    path = tmp_path / "a.md"
    path.write_bytes(mark + "# 題①\r\n".encode(codec))
    path.chmod(0o640)
    mode = path.stat().st_mode
    assert save(tmp_path, read_document(tmp_path, "a.md", configured), "# 題①\r\n＜語＞", configured)
    assert path.read_bytes() == mark + "# 題①\r\n＜語＞".encode(codec)
    assert (path.stat().st_mode, list(tmp_path.iterdir())) == (mode, [path])


def test_the_same_text_is_not_written(tmp_path):
    (tmp_path / "a.md").write_bytes(b"a\n")
    inode = (tmp_path / "a.md").stat().st_ino
    assert not save(tmp_path, read_document(tmp_path, "a.md"), "a\n", "utf-8")
    assert (tmp_path / "a.md").stat().st_ino == inode


def test_a_symlink_stays_and_its_target_is_written(tmp_path):
    (tmp_path / "a.md").write_text("a")
    link(tmp_path / "link.md", "a.md")
    save(tmp_path, read_document(tmp_path, "link.md"), "b", "utf-8")
    assert (tmp_path / "link.md").is_symlink()
    assert (tmp_path / "a.md").read_text() == "b"


@pytest.mark.parametrize(
    ("read", "now", "text", "cause"),
    [
        (b"a", b"edited", "b", "edited during the run"),
        (b"a", b"a", "a\U0001f600", r"cannot hold U\+1F600"),
        (b"\x87\x90", b"\x87\x90", "≒b", "alter other bytes"),  # the second of two codes for this sign
    ],
)
def test_a_write_that_would_lose_something_is_refused(tmp_path, read, now, text, cause):
    path = tmp_path / "a.md"
    path.write_bytes(read)
    document = read_document(tmp_path, "a.md", "shift_jis")
    path.write_bytes(now)
    with pytest.raises(FileError, match=cause):
        save(tmp_path, document, text, "shift_jis")
    assert path.read_bytes() == now
