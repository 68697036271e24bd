"""Reading and writing files: bounded, inside the root, and never half-written."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar
from unicodedata import normalize

import webencodings

from tehon.errors import FileError

MAX_BYTES = 8 * 2**20
STATE_FOLDER = ".tehon"

T = TypeVar("T")


@contextmanager
def named_errors(name: str, action: str) -> Iterator[None]:
    """Turn an operating-system error into one that names the file and the cause."""
    try:
        yield
    except OSError as error:
        step = "Check the path." if isinstance(error, FileNotFoundError) else "Mend that and run again."
        raise FileError(name, f"cannot be {action}: {error.strerror or error}. {step}") from error


def _when_free(seconds: float, action: Callable[[], T]) -> T:
    """Windows denies access while another run, an editor or a virus scanner has the file open."""
    if os.name != "nt":
        return action()
    import tenacity

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(PermissionError),
        stop=tenacity.stop_after_delay(seconds),
        wait=tenacity.wait_random(0, 0.02),
        reraise=True,
    )(action)


def read_bytes(path: Path | str, name: str) -> bytes:
    with named_errors(name, "read"), _when_free(0.3, lambda: open(path, "rb")) as file:  # noqa: PTH123
        status = os.fstat(file.fileno())
        # Asking for the limit's worth of bytes allocates them, which is slow over thousands of small files.
        small = status.st_size <= MAX_BYTES and stat.S_ISREG(status.st_mode)
        return _within_limit(file.read() if small else file.read(MAX_BYTES + 1), name)


def read_stream(stream: BinaryIO, name: str) -> bytes:
    return _within_limit(stream.read(MAX_BYTES + 1), name)


def _within_limit(data: bytes, name: str) -> bytes:
    if len(data) > MAX_BYTES:
        raise FileError(name, f"is larger than the limit of {MAX_BYTES // 2**20} MiB. Split or exclude it.")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the codec that it was in. The configured `encoding` is for what is not Unicode."""
    # ASCII is left to the configured encoding, which may be ISO-2022-JP. UTF-16 shows by its NUL bytes.
    if (
        encoding
        and encoding != "utf-8"
        and (b"\0" not in data if "utf-16" in encoding else not data.isascii())
    ):
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff"), "utf-8"
    try:
        text, found = webencodings.decode(data, encoding or "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        setting = (
            ', or name its encoding in tehon.toml: encoding = "shift_jis"' if encoding == "utf-8" else ""
        )
        cause = f"line {line} is not valid {error.encoding}. Save the file as UTF-8{setting}."
        raise FileError(name, cause) from error
    return text, found.codec_info.name


def read_text(path: Path | str, name: str | None = None, encoding: str | None = None) -> str:
    name = name or str(path)
    return decode(read_bytes(path, name), name, encoding)[0]


def write_bytes(
    path: Path, data: bytes | Iterable[bytes], name: str | None = None, *, durable: bool = True
) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole.

    What can be made again need not be `durable`, which saves waiting for the disk.
    """
    temporary = path.with_name(f".{os.urandom(6).hex()}.tehon-tmp")
    with named_errors(name or str(path), "written"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            if path.exists():
                _copy_access(path.stat(), temporary)
            _when_free(3, lambda: temporary.replace(path))
        finally:
            temporary.unlink(missing_ok=True)


def _copy_access(status: os.stat_result, path: Path) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):  # only root, as in a container, may give a file away
            os.chown(path, status.st_uid, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))


def composed(name: str) -> str:
    """The form in which names are compared. macOS may save ガ as カ and a mark."""
    return normalize("NFC", name)


def as_saved(path: Path) -> Path:
    """The path with each name composed or decomposed as it is on disk."""
    if str(path).isascii() or os.path.lexists(path):
        return path
    found = Path()
    for depth, name in enumerate(path.parts):
        forms = (found / form for form in (name, composed(name), normalize("NFD", name)))
        if (there := next(filter(os.path.lexists, forms), None)) is None:
            return found.joinpath(*path.parts[depth:])
        found = there
    return found


def inside(root: Path, relative: str | Path) -> Path:
    """A path that the repository chose, refused if it or a symlink on the way leaves the root."""
    path = root / relative
    # On Windows even a look at \\host\share signs in to that host.
    if path.drive.lower() == root.drive.lower():
        path = Path(os.path.realpath(as_saved(path)))
    if not path.is_relative_to(root):
        raise FileError(str(relative), "leads outside the root. Keep it inside, or widen --root.")
    return path


def exists_inside(root: Path, relative: str) -> bool:
    with suppress(FileError, OSError, ValueError):
        return inside(root, relative).exists()
    return False


def scratch_folder(root: Path, name: str) -> Path:
    """A folder under .tehon/ that git does not see."""
    relative = f"{STATE_FOLDER}/{name}"
    folder = inside(root, relative)
    if not (folder / ".gitignore").exists():
        write_bytes(folder / ".gitignore", b"*\n", relative)
    return folder


def digest(*parts: str) -> str:
    """A short SHA-256 that names some content."""
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]
