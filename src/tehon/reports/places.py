"""A document's path as another program needs it."""

import os
from pathlib import Path
from urllib.parse import quote


def checkout_prefix(root: Path) -> str:
    """What goes before a path under `root`, for a forge, which counts from the top of the checkout.

    Outside any checkout, the working folder stands in for its top.
    """
    top = next((it for it in (root, *root.parents) if os.path.lexists(it / ".git")), Path.cwd().resolve())
    return "".join(f"{part}/" for part in root.relative_to(top).parts) if root.is_relative_to(top) else ""


def as_uri(path: str) -> str:
    return quote(os.fsencode(path))
