"""Check that modules are valid, as spirv-val does."""

import argparse
import json
from dataclasses import asdict, fields

from spvtables._assembler.assembler import Assembly
from spvtables._assembler.lexer import leading_comments
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._cli import reports, streams
from spvtables._core.errors import AssemblyError
from spvtables._core.text import as_text
from spvtables._files.inputs import as_binary, holds_magic, may_be_text
from spvtables._files.listing import listed_binaries
from spvtables._validate.excerpts import Listing
from spvtables._validate.options import Options, environment
from spvtables._validate.report import ValidationProblem, ValidationReport
from spvtables._validate.structure.grammar_fit import UNREADABLE
from spvtables._validate.text_listing import TextListing, names_in
from spvtables._validate.validate import report_on
from spvtables._validate.validation import Validation

_HELP = {
    "relax_logical_pointer": "let variables hold pointers, and functions return them",
    "relax_block_layout": "let vectors align as their components do (the default from vulkan1.1)",
    "uniform_buffer_standard_layout": "let uniform buffers use the layout of storage buffers",
    "scalar_block_layout": "let every member of a block align as its scalars do",
    "workgroup_scalar_block_layout": "the same, for blocks in workgroup memory",
    "skip_block_layout": "do not check the offsets and strides of blocks",
    "relax_struct_store": "let a store go between two structs of the same layout",
    "allow_localsizeid": "allow the execution mode LocalSizeId before vulkan1.3",
    "allow_offset_texture_operand": "allow the image operand Offset outside gathers",
    "allow_vulkan_32_bit_bitwise": "allow bit operations on integers that are not 32 bits wide",
    "before_hlsl_legalization": "allow what an HLSL compiler's later passes remove",
}

# The line and the column of a problem in assembly text.
Place = tuple[int, int] | None


def configure(parser: argparse.ArgumentParser) -> None:
    reports.configure(parser)
    parser.epilog = "An input may also be assembly text. `spvtables explain RULE` describes a rule."
    parser.add_argument(
        "--target-env",
        choices=list(TARGET_ENVIRONMENTS),
        metavar="ENV",
        help=f"add the rules of an environment: {', '.join(TARGET_ENVIRONMENTS)}",
    )
    parser.add_argument("--strict", action="store_true", help="count warnings as failures")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    for option in fields(Options):
        flag = f"--{option.name.replace('_', '-')}"
        if option.name in _HELP:
            parser.add_argument(flag, action="store_true", help=_HELP[option.name])
        else:
            limit = "default: %(default)s"
            parser.add_argument(flag, type=_limit, default=option.default, metavar="N", help=limit)


def _limit(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def run(options: argparse.Namespace) -> int:
    options.rules = Options(**{each.name: getattr(options, each.name) for each in fields(Options)})
    return reports.run(options, _report)


def _report(path: str, options: argparse.Namespace) -> reports.Report:
    try:
        report, places = _validate(streams.read(path, options), path, options)
    except streams.FAILURES as error:
        if not options.json:
            raise
        place = (error.line, error.column) if isinstance(error, AssemblyError) else None
        message = getattr(error, "strerror", None) or getattr(error, "message", None) or str(error)
        problem = ValidationProblem(UNREADABLE.name, message)
        report, places = ValidationReport([problem]), {id(problem): place}
    ok = report.ok and not (options.strict and report.warnings)
    if options.json:
        return reports.Report(out=_as_json(path, ok, report, places), ok=ok)
    name = streams.display_name(path)
    lines = [
        "{}{}: {}".format(name, "".join(f":{n}" for n in places.get(id(each)) or ()), each)
        for each in report.problems + report.warnings
    ]
    lines += [f"{name}: {note}" for note in report._notes()]
    return reports.Report(err="".join(f"{line}\n" for line in lines), ok=ok)


def _validate(
    data: bytes, path: str, options: argparse.Namespace
) -> tuple[ValidationReport, dict[int, Place]]:
    """Also gives the place of each problem in the input, by the problem's `id`."""
    env = environment(options.target_env)
    text = _assembly_text(data, path, options.encoding)
    if text is None:
        return (
            report_on(as_binary(data, options.encoding), env, options.rules, options.max_size),
            {},
        )
    states_version = any(each[1].startswith("; Version:") for each in leading_comments(text))
    target = None if states_version else options.target_env
    assembly = Assembly(text, target, False, False, options.max_size)
    listings: list[TextListing] = []

    def listing_of(v: Validation) -> Listing:
        listings.append(TextListing(v, assembly.text))
        return listings[0]

    report = report_on(
        assembly.binary, env, options.rules, len(assembly.binary), names_in(assembly), listing_of
    )
    return report, {
        id(each): listings[0].place(each.index, each.word or 0)
        for each in report.problems + report.warnings
        if listings and each.index is not None
    }


def _assembly_text(data: bytes, path: str, encoding: str) -> str | None:
    if holds_magic(data) or not may_be_text(data, encoding):
        return None
    text = as_text(data, encoding).removeprefix("\ufeff")
    if path.lower().endswith(".spvasm"):
        return text
    # A C array may hold the disassembly in a comment.
    return text if "OpCapability" in text and not listed_binaries(text) else None


def _as_json(path: str, ok: bool, report: ValidationReport, places: dict[int, Place]) -> str:
    def entry(problem: ValidationProblem) -> dict[str, object]:
        line, column = places.get(id(problem)) or (None, None)
        return {
            "rule": problem.rule,
            "message": problem.message,
            "vuid": problem.vuid,
            "index": problem.index,
            "instruction": problem.instruction and str(problem.instruction),
            "word": problem.word,
            "line": line,
            "column": column,
            "source": problem.source and asdict(problem.source),
        }

    document = {
        "path": path,
        "ok": ok,
        "problems": list(map(entry, report.problems)),
        "warnings": list(map(entry, report.warnings)),
        "unchecked": report.unchecked,
        "omitted": report.omitted,
    }
    return json.dumps(document) + "\n"
