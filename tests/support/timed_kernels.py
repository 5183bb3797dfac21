"""The five kernels that time `run`. Each `.sim` file gives the sizes, and serves Oclgrind too."""

import re

import numpy as np

from tests.support import DATA

FOLDER = DATA / "kernels"
NAMES = sorted(path.stem for path in FOLDER.glob("*.sim"))


def kernel(name):
    """The module's bytes, its buffers, and its groups."""
    lines = (FOLDER / f"{name}.sim").read_text().splitlines()
    total, local = (np.array(line.split(), int) for line in lines[2:4])
    given, taken = (int(re.search(r"size=(\d+)", line)[1]) // 4 for line in lines[4:6])
    dtype = np.uint32 if "uint x[]" in (FOLDER / f"{name}.comp").read_text() else np.float32
    buffers = {(0, 0): np.arange(given, dtype=dtype), (0, 1): np.zeros(taken, dtype)}
    return (FOLDER / f"{name}.spv").read_bytes(), buffers, tuple((total // local).tolist())
