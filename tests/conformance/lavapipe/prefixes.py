"""Where the conda packages are."""

import os
from pathlib import Path


def prefix(variable):
    if variable not in os.environ:
        raise RuntimeError(f"{variable} is not set; noxfile.py lists the packages for its prefix")
    return Path(os.environ[variable]).resolve()
