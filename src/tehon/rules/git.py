"""Reading an earlier state of the repository.

Only commands that read objects and the index are run. Those that look at the work tree, such as `diff`
and `status`, would start the filters and monitors that a repository's own configuration names.
"""

import hashlib
import os
import subprocess
from pathlib import Path

from tehon.errors import UsageError
from tehon.programs import on_path

_TIMEOUT = 120
# A partial clone would fetch what it lacks, through a command of the repository's choosing.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_TERMINAL_PROMPT": "0"}


def files_at_merge_base(root: Path, ref: str) -> dict[str, str]:
    """Object ids by path, for what was under the root where HEAD and `ref` parted."""
    _git(root, "rev-parse", "--git-dir", failure=f"git cannot read a repository at {root}. Run it in one.")
    unknown = f"`{ref}` is not a commit here. Check the name, or fetch it."
    try:
        commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}", failure=unknown)
    except UsageError:
        if ref == "HEAD":  # The first commit is still to come, so everything is new.
            return {}
        raise
    apart = f"`{ref}` shares no history with HEAD. Fetch more of it (fetch-depth: 0 in GitHub Actions)."
    base = _git(root, "merge-base", commit.decode().strip(), "HEAD", failure=apart)
    listing = _git(root, "ls-tree", "-r", "-z", base.decode().strip(), failure=apart)
    entries = (entry.split(b"\t", 1) for entry in listing.split(b"\0") if entry)
    # What a sparse checkout leaves off the disk has not been deleted.
    index = _git(root, "ls-files", "-t", "-z", failure="git cannot read its index. Check the repository.")
    sparse = {entry[2:] for entry in index.split(b"\0") if entry.startswith(b"S ")}
    absent = {path for path in sparse if not os.path.lexists(root / os.fsdecode(path))}
    return {os.fsdecode(path): about.split()[2].decode() for about, path in entries if path not in absent}


def read_objects(root: Path, names: list[str]) -> dict[str, bytes]:
    lacking = "git lacks the earlier files. Fetch them: use a clone without --filter."
    output = _git(root, "cat-file", "--batch", failure=lacking, lines=names)
    objects, position = {}, 0
    for name in names:
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if not size.isdigit():
            raise UsageError(f"--since: {lacking}")
        objects[name] = output[start : start + int(size)]
        position = start + int(size) + 1
    return objects


def is_object(data: bytes, name: str) -> bool:
    algorithm = "sha1" if len(name) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest() == name


def _git(root: Path, *arguments: str, failure: str, lines: list[str] | None = None) -> bytes:
    try:
        return subprocess.run(
            [on_path("git"), "--no-pager", "-c", "core.fsmonitor=false", "-C", str(root), *arguments],
            input="".join(f"{line}\n" for line in lines or ()).encode(),
            capture_output=True,
            check=True,
            timeout=_TIMEOUT,
            env=os.environ | _NO_FETCH,
        ).stdout
    except FileNotFoundError as error:
        raise UsageError("--since needs git, which is not installed. Install it.") from error
    except subprocess.TimeoutExpired as error:
        raise UsageError(
            f"--since: git did not answer in {_TIMEOUT} seconds. Check the repository."
        ) from error
    except (subprocess.CalledProcessError, ValueError) as error:
        raise UsageError(f"--since: {failure}") from error
