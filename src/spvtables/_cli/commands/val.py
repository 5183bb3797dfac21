"""Check that modules are valid, as spirv-val does."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, NamedTuple

from spvtables._assembler.assembler import Assembly
from spvtables._assembler.lexer import leading_comments
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._cli import annotations as ci
from spvtables._cli import device_options, reports, streams
from spvtables._cli.annotations import Annotation
from spvtables._core.errors import AssemblyError
from spvtables._core.text import as_text
from spvtables._files.inputs import as_binary, holds_magic, may_be_text
from spvtables._files.listing import listed_binaries
from spvtables._validate.excerpts import Listing
from spvtables._validate.options import Options, environment
from spvtables._validate.registry import load_checks
from spvtables._validate.report import ValidationProblem, ValidationReport
from spvtables._validate.rules import RULES
from spvtables._validate.structure.grammar_fit import UNREADABLE
from spvtables._validate.text_listing import TextListing, names_in
from spvtables._validate.validate import report_on
from spvtables._validate.validation import Validation

if TYPE_CHECKING:
    from spvtables._device.device import Device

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
# A report, and the place of each problem in the input, by the problem's `id`.
_Verdict = tuple[ValidationReport, dict[int, Place]]


class _Said(NamedTuple):
    """What to print about one file. `failures` holds the rules that it breaks on each device."""

    failures: list[list[str]]
    out: str = ""
    err: str = ""
    annotations: Sequence[Annotation] = ()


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
    device_options.configure(parser)
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="print a line of JSON for each file")
    ci.configure(forms)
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
    if options.device and not (options.target_env or "vulkan").startswith("vulkan"):
        raise streams.UsageError(f"a device runs Vulkan, so it cannot go with {options.target_env}")
    with ci.logging_failure(options, lambda: options.device[0]):
        options.devices = device_options.load(options)
    all_ok, found, rows = True, list[Annotation](), []
    with reports.each(options, _check) as outcomes:
        for outcome in outcomes:
            said: _Said = outcome.value or _unread(outcome.path, str(outcome.failure), options)
            if said.out:
                streams.write(streams.STANDARD_STREAM, said.out)
            if said.err:
                streams.say(said.err, end="")
            found += said.annotations
            rows.append((streams.display_name(outcome.path), said.failures))
            all_ok &= not any(said.failures)
    if ci.wanted(options):
        load_checks()
        explanations = {name: rule.explanation for name, rule in RULES.items()}
        ci.write(found, options, explanations)
    elif len(options.devices) > 1 and not options.json:
        streams.write(streams.STANDARD_STREAM, device_options.table(options.devices, rows))
    return 0 if all_ok else 1


def _check(path: str, options: argparse.Namespace) -> _Said:
    devices = options.devices or [None]
    try:
        data = streams.read(path, options)
        verdicts = [_validate(data, path, options, each) for each in devices]
    except streams.FAILURES as error:
        if not (options.json or ci.wanted(options)):
            raise
        place = (error.line, error.column) if isinstance(error, AssemblyError) else None
        message = getattr(error, "strerror", None) or getattr(error, "message", None) or str(error)
        return _said(path, _unreadable(message, place, options), options)
    return _said(path, verdicts, options)


def _unread(path: str, failure: str, options: argparse.Namespace) -> _Said:
    said = _said(path, _unreadable(failure, None, options), options)
    return said._replace(err=f"{failure}\n")


def _unreadable(message: str, place: Place, options: argparse.Namespace) -> list[_Verdict]:
    problem = ValidationProblem(UNREADABLE.name, message)
    return [(ValidationReport([problem]), {id(problem): place})] * max(1, len(options.devices))


def _said(path: str, verdicts: list[_Verdict], options: argparse.Namespace) -> _Said:
    """What is wrong on several devices alike is said once."""
    failures = [
        [each.rule for each in report.problems + report.warnings * options.strict]
        for report, _ in verdicts
    ]
    if options.json:
        documents = [
            {"path": path, **({"device": device.name} if device else {}), "ok": not failed}
            | _as_json(*verdict)
            for device, failed, verdict in zip(
                options.devices or [None], failures, verdicts, strict=True
            )
        ]
        return _Said(failures, out="".join(f"{json.dumps(each)}\n" for each in documents))
    found = {
        (each.index, str(each)): (each, places.get(id(each)))
        for report, places in verdicts
        for each in report.problems + report.warnings
    }.values()
    if ci.wanted(options):
        return _Said(failures, annotations=[_annotation(path, *each) for each in found])
    name = streams.display_name(path)
    lines = [f"{name}{''.join(f':{n}' for n in place or ())}: {each}" for each, place in found]
    lines += {f"{name}: {note}": None for report, _ in verdicts for note in report._notes()}
    return _Said(failures, err="".join(f"{line}\n" for line in lines))


def _annotation(path: str, problem: ValidationProblem, place: Place) -> Annotation:
    message = problem.message + (f" [{problem.vuid}]" if problem.vuid else "")
    return Annotation(path, problem.rule, message, problem.severity, problem.source, place)


def _validate(
    data: bytes, path: str, options: argparse.Namespace, device: Device | None
) -> _Verdict:
    judge = device._judge(options.target_env) if device else None
    env = judge.env if judge else environment(options.target_env)
    text = _assembly_text(data, path, options.encoding)
    if text is None:
        binary = as_binary(data, options.encoding)
        return report_on(binary, env, options.rules, options.max_size, judge=judge), {}
    states_version = any(each[1].startswith("; Version:") for each in leading_comments(text))
    target = None if states_version else env.name if judge else options.target_env
    assembly = Assembly(text, target, False, False, options.max_size)
    listings: list[TextListing] = []

    def listing_of(v: Validation) -> Listing:
        listings.append(TextListing(v, assembly.text))
        return listings[0]

    binary = assembly.binary
    report = report_on(
        binary, env, options.rules, len(binary), names_in(assembly), listing_of, judge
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


def _as_json(report: ValidationReport, places: dict[int, Place]) -> dict[str, object]:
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

    return {
        "problems": list(map(entry, report.problems)),
        "warnings": list(map(entry, report.warnings)),
        "unchecked": report.unchecked,
        "omitted": report.omitted,
    }
