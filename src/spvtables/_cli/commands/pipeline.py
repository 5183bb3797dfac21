"""Merge the stages of a pipeline into its layout, and check that they link."""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from spvtables._binary.module import Module
from spvtables._cli import annotations, device_options, spec_options, streams
from spvtables._cli.annotations import Annotation
from spvtables._cli.plain import Plain
from spvtables._cli.sections import Section, as_sections, table
from spvtables._core.errors import SpirvError
from spvtables._reflect.choosing import EntryChoice, chosen_entries
from spvtables._reflect.pipeline.assembly import pipeline
from spvtables._reflect.pipeline.header import pipeline_header
from spvtables._reflect.pipeline.results import Pipeline, PipelineProblem
from spvtables._reflect.vulkan import NO_STAGE, STAGE_OF_MODEL, ShaderStage

if TYPE_CHECKING:
    from spvtables._device.device import Device

_Shader = tuple[Module, EntryChoice]

_TABLES = {
    "entry_points": ("Stages", "stage name local_size? workgroup_memory?"),
    "bindings": ("Bindings", "set binding kind count stages code names type kinds?"),
    "pool_sizes": ("Pool sizes", "kind count"),
    "push_constant_ranges": ("Push constant ranges", "offset size stages"),
    "spec_entries": ("Specialisation entries", "spec_id offset size type value stages names"),
    "vertex_inputs": ("Vertex inputs", "location format name"),
    "fragment_outputs": ("Fragment outputs", "location index? format name"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shaders",
        nargs="+",
        metavar="FILE[:ENTRY]",
        help="a module, or one of its entry points by name or by stage, as in a.spv:fragment",
    )
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument("--c", action="store_true", help="print one header for C and C++")
    forms.add_argument("--json", action="store_true", help="print JSON, for scripts")
    annotations.configure(forms)
    parser.add_argument("--prefix", default="", help="put this before each name in the header")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--maintenance4", action="store_true", help="let an output be wider than its input"
    )
    device_options.configure(parser)
    spec_options.configure(parser)
    streams.add_input_options(parser)


def run(options: argparse.Namespace) -> int:
    with annotations.logging_failure(options, lambda: options.input or options.shaders[0]):
        shaders = [_shader(argument, options) for argument in options.shaders]
        options.input = None
        devices = device_options.load(options)
        targets: Sequence[Device | None] = devices or (None,)
        results = [
            pipeline(
                [shader for _, shader in shaders],
                spec_constants=dict(options.spec),
                maintenance4=options.maintenance4,
                device=device,
            )
            for device in targets
        ]
    # What is wrong on several devices alike is said once.
    problems = list(dict.fromkeys(each for result in results for each in result.problems))
    warnings = list(dict.fromkeys(each for result in results for each in result.warnings))
    merged = replace(results[0], problems=problems, warnings=warnings)
    findings = [*(("error", each) for each in problems), *(("warning", each) for each in warnings)]
    if annotations.wanted(options):
        annotations.write(_annotations(findings, shaders), options)
        return 1 if merged.problems else 0
    # A header is compiled without anyone reading it, so none is written for stages that disagree.
    if not (options.c and merged.problems):
        text = _text(merged, options)
        if devices[1:] and not (options.c or options.json):
            row = ("all stages", [each.problems for each in results])
            text += "\n" + device_options.table(devices, [row])
        streams.write(options.output or streams.STANDARD_STREAM, text)
    for severity, each in () if options.json else findings:
        place = f"\n  {each.source}" if each.source else ""
        streams.say(f"{severity}[{each.rule}]: {each.message}{place}")
    return 1 if merged.problems else 0


def _annotations(
    findings: list[tuple[str, PipelineProblem]], shaders: list[tuple[str, _Shader]]
) -> Iterator[Annotation]:
    """A finding goes to the file of its last stage, which as a rule is the one that reads."""
    files = {
        STAGE_OF_MODEL.get(entry.stage, NO_STAGE): path
        for path, shader in reversed(shaders)
        for entry in chosen_entries(*shader)
    }
    for severity, each in findings:
        stages = [stage for stage in each.stages if stage in files]
        last = (
            ShaderStage.FRAGMENT
            if ShaderStage.FRAGMENT in stages
            else max(stages, default=NO_STAGE)
        )
        yield Annotation(
            files.get(last, shaders[0][0]), each.rule, each.message, severity, each.source
        )


def _text(merged: Pipeline, options: argparse.Namespace) -> str:
    if options.c:
        return pipeline_header(merged, prefix=options.prefix)
    data = Plain(for_table=not options.json)(merged)
    return (json.dumps(data, indent=2) if options.json else as_sections(_sections(data))) + "\n"


def _shader(argument: str, options: argparse.Namespace) -> tuple[str, _Shader]:
    path, _, name = argument.rpartition(":")
    if os.path.exists(argument) or not os.path.exists(path):
        path, name = argument, ""
    options.input = path
    module = streams.read_module(path, options)
    if not chosen_entries(module, None):
        raise SpirvError("it has no entry point, so it can be no stage")
    choice = name or None
    chosen_entries(module, choice)  # Here, so that the message names the file.
    return path, (module, choice)


def _sections(data: dict[str, Any]) -> Iterator[Section]:
    for entry in data["entry_points"]:
        entry["workgroup_memory"] = entry["workgroup_memory"] or None
    for binding in data["bindings"]:
        binding["code"] = [deed for deed in ("reads", "writes") if binding[deed]]
        binding["kinds"] = binding["kinds"] if binding["kinds"][1:] else None
    for output in data["fragment_outputs"]:
        output["index"] = output["index"] or None
    for key, (title, columns) in _TABLES.items():
        yield table(title, data[key], columns)
