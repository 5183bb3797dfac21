"""Prints the table of ratios, and fails if one is above its limit."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

import spvtables as spv
from benchmarks.groups import find_groups
from benchmarks.measuring import ROOT, Bench

ORDINARY_SIZES = range(1000, 4000)


def ordinary_shaders(folders: list[Path]) -> list[Path]:
    """The binaries of about 2 KB that disassemble; those of any size if there are none."""
    found = []
    for path in sorted(path for folder in folders for path in folder.rglob("*.spv")):
        try:
            spv.disassemble(path.read_bytes())
        except spv.SpirvError:
            continue
        found.append(path)
    return [path for path in found if path.stat().st_size in ORDINARY_SIZES] or found


def main() -> int:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[ROOT / "tests/data/shaders"])
    parser.add_argument("--module", type=Path, default=Path("/usr/lib/clc/spirv64-mesa3d-.spv"))
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument(
        "--only", metavar="AREA[.GROUP]", action="append", help="run only these rows"
    )
    parser.add_argument("--baseline", metavar="COMMIT", help="add rows that compare with it")
    options = parser.parse_args()
    try:
        groups = find_groups(options.only)
    except LookupError as error:
        parser.error(str(error))
    prefix = os.environ.get("SPIRV_TOOLS")
    reference = shutil.which("spirv-dis", path=prefix and os.path.join(prefix, "bin"))
    if reference is None:
        parser.error("spirv-dis is missing; install micromamba, or set SPIRV_TOOLS to its prefix")
    if not options.module.is_file():
        parser.error(f"{options.module} is missing; install Debian's libclc-15, or pass --module")
    if not (shaders := ordinary_shaders(options.folders)):
        parser.error("the folders hold no *.spv file that disassembles")

    bench = Bench(options.module, shaders, Path(reference).parent, options.rounds, options.baseline)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Against | Ours | Theirs | Ratio | Must | Aim |")
    print("|---|---|---:|---:|---:|---:|---:|")
    missed = []
    for row in (row for group in groups for row in group(bench)):
        amounts = (
            f"{each:.{0 if each >= 50 else 2}f} {row.unit}" for each in (row.ours, row.theirs)
        )
        cells = (row.work, row.against, *amounts, f"{row.ratio:.3f}", row.must or "", row.aim or "")
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
        if row.must and row.ratio > row.must:
            missed.append(row.work)
    if missed:
        print(f"\nAbove the limit: {'; '.join(missed)}")
    return int(bool(missed))


sys.exit(main())
