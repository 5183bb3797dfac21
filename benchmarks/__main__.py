"""Prints the table of ratios, and fails if one is above its limit."""

import argparse
import os
import platform
import shutil
import sys
from pathlib import Path

import spvtables as spv
from benchmarks.groups import find_groups
from benchmarks.measuring import ROOT, Bench, Row

ORDINARY_SIZES = range(1000, 4000)
OWN_SHADERS = [ROOT / "examples/shaders", ROOT / "tests/data/shaders", ROOT / "tests/data/programs"]
PAGE = ROOT / "docs" / "performance.md"
TABLE_HEAD = (
    "| Work | Against | Ours | Theirs | Ratio | Must | Aim |\n|---|---|---:|---:|---:|---:|---:|\n"
)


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


def table_line(row: Row) -> str:
    amounts = (f"{each:.{0 if each >= 50 else 2}f} {row.unit}" for each in (row.ours, row.theirs))
    cells = (row.work, row.against, *amounts, f"{row.ratio:.3f}", row.must or "", row.aim or "")
    return f"| {' | '.join(map(str, cells))} |\n"


def record(table: str) -> None:
    before, _, rest = PAGE.read_text(encoding="utf-8").partition(TABLE_HEAD)
    PAGE.write_text(before + table + rest[rest.index("\n#") :], encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="nox -s bench --", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=OWN_SHADERS)
    parser.add_argument("--module", type=Path, default=Path("/usr/lib/clc/spirv64-mesa3d-.spv"))
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument(
        "--only", metavar="AREA[.GROUP]", action="append", help="run only these rows"
    )
    parser.add_argument("--baseline", metavar="COMMIT", help="add rows that compare with it")
    parser.add_argument("--record", action="store_true", help=f"write the table into {PAGE.name}")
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
    print(TABLE_HEAD, end="")
    table, missed = TABLE_HEAD, []
    for row in (row for group in groups for row in group(bench)):
        print(table_line(row), end="", flush=True)
        table += table_line(row)
        if row.must and row.ratio > row.must:
            missed.append(row.work)
    if options.record:
        record(table)
    if missed:
        print(f"\nAbove the limit: {'; '.join(missed)}")
    return int(bool(missed))


sys.exit(main())
