"""Prints the table of ratios, and fails if one is above its limit."""

import argparse
import os
import shutil
import sys
from pathlib import Path

import spvtables as spv
from benchmarks.baseline import against_commit
from benchmarks.groups import find_groups, group_named, job_of
from benchmarks.measuring import ROOT, Bench, Row
from benchmarks.publishing import BASELINE, PAGE, PEERS, is_optimised, record, verdict

ORDINARY_SIZES = range(1000, 4000)
OWN_SHADERS = [ROOT / "examples/shaders", ROOT / "tests/data/shaders", ROOT / "tests/data/programs"]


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
    parser.add_argument("folders", nargs="*", type=Path, default=OWN_SHADERS)
    parser.add_argument("--module", type=Path, default=Path("/usr/lib/clc/spirv64-mesa3d-.spv"))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument(
        "--only", metavar="AREA[.GROUP]", action="append", help="run only these rows"
    )
    parser.add_argument("--baseline", metavar="COMMIT", help="compare with it, not with peers")
    parser.add_argument("--record", action="store_true", help=f"write the table into {PAGE.name}")
    options = parser.parse_args()
    try:
        groups = find_groups(options.only)
    except LookupError as error:
        parser.error(str(error))
    table = BASELINE if options.baseline else PEERS
    if options.record:
        if options.only or not is_optimised():
            parser.error(
                "--record is for a whole run on an optimised CPython, such as conda-forge's"
            )
        if table.head not in PAGE.read_text(encoding="utf-8"):
            parser.error(f"{PAGE.name} has no table that begins\n{table.head}")
    prefix = os.environ.get("SPIRV_TOOLS")
    reference = shutil.which("spirv-dis", path=prefix and os.path.join(prefix, "bin"))
    if reference is None:
        parser.error("spirv-dis is missing; install micromamba, or set SPIRV_TOOLS to its prefix")
    if not options.module.is_file():
        parser.error(f"{options.module} is missing; install Debian's libclc-15, or pass --module")
    if not (shaders := ordinary_shaders(options.folders)):
        parser.error("the folders hold no *.spv file that disassembles")

    bench = Bench(options.module, shaders, Path(reference).parent, options.rounds)
    if options.baseline:
        measured = (("", row) for row in against_commit(options.baseline, groups, bench))
    else:
        measured = ((job_of(name), row) for name in groups for row in group_named(name)(bench))
    print(table.head, end="")
    jobs: dict[str, list[Row]] = {}
    for job, row in measured:
        print(table.line(row), end="", flush=True)
        jobs.setdefault(job, []).append(row)
    rows = [row for each in jobs.values() for row in each]
    print(f"\n{verdict(rows)}", end="")
    if options.record:
        record(table, jobs)
    return int(any(row.is_missed for row in rows))


sys.exit(main())
