"""Finding a program to start, anywhere but in the working folder, which may be a stranger's."""

import os
import shutil
from pathlib import Path


def on_path(name: str) -> str:
    """Its absolute path, or else the bare name, for starting it to fail with the system's own error."""
    if os.name == "nt":
        # Otherwise Windows looks in the working folder first.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    found = shutil.which(name)
    return found if found and Path(found).is_absolute() else name
