"""Change bindings, constants, decorations or the version; optimise; remove what is not needed."""

import argparse
import sys
from typing import Any

import spvtables as spv
from spvtables import edit
from spvtables._cli import batch, streams, terminal
from spvtables._cli import edit_arguments as read
from spvtables._edit.validity.guard import Pending, held_to
from spvtables._edit.validity.standard import Standard, standard_of
from spvtables._validate.options import environment

# In the order in which they are made: the flag, its value's name, its reader, its help.
_WITH_VALUES: list[tuple[str, str, read.Reader, str]] = [
    ("add", "ASSEMBLY", read.text, "add declarations, each to its section"),
    (
        "set-decoration",
        "ID[.MEMBER]=DECORATION[,PARAMETER]",
        read.pair(str, read.decoration),
        "set a decoration, as in color=Location,2",
    ),
    ("replace-uses", "OLD=NEW", read.pair(str, str), "make the users of one id use another"),
    ("split-block", "ID", read.text, "start a new block at the instruction that defines ID"),
    ("remove", "ID", read.text, "remove a definition that is not used"),
    (
        "keep-entry-point",
        "NAME[:STAGE]",
        read.text,
        "keep only this entry point, by name or stage, and what it needs",
    ),
    ("rename-entry-point", "OLD=NEW", read.pair(str, str), "rename an entry point"),
    (
        "remap-binding",
        "SET:BINDING=SET:BINDING",
        read.pair(read.slot, read.slot),
        "move the resources of one slot",
    ),
    ("move-set", "OLD=NEW", read.pair(read.unsigned, read.unsigned), "give a set a new number"),
    (
        "shift-set",
        "SET=AMOUNT",
        read.pair(read.unsigned, read.integer),
        "add to each binding of a set",
    ),
    (
        "shift",
        "KIND[:SET]=AMOUNT",
        read.pair(read.kind, read.integer),
        "add to each binding of a kind: HLSL's b, t, s or u, or one such as sampled_image",
    ),
    (
        "set-spec-constant",
        "CONSTANT=VALUE",
        read.pair(read.id_or_name, read.values),
        "change the default of a specialisation constant, by its SpecId or its name",
    ),
]
_SWITCHES = {
    "freeze-spec-constants": "make the specialisation constants ordinary ones",
    "optimize": "make the code smaller, without changing what it computes",
    "strip-nonsemantic": "remove the NonSemantic sets and HLSL's reflection decorations",
    "strip-debug": "remove names, lines, source text and debug information",
    "remove-unused": "remove unused functions, variables, types and constants",
    "declare-missing": "add the capabilities, extensions and interfaces that are needed",
    "compact-ids": "renumber the ids from 1",
}
_OPTIONS = {
    "allow-shared-slots": "let a resource move onto a slot that another has",
    "only-given": "freeze only the constants that --set-spec-constant names",
    "keep-resources": "keep what the application can bind or set, though nothing uses it",
    "ignore-missing": "pass over a slot, a SpecId or an entry point that a module lacks",
}
_MAPPINGS = (
    "rename-entry-point",
    "remap-binding",
    "move-set",
    "shift-set",
    "shift",
    "set-spec-constant",
)


def configure(parser: argparse.ArgumentParser) -> None:
    batch.configure(parser, ".spv", "standard output, unless it is a terminal")
    edits = parser.add_argument_group(
        "edits",
        "They are made in this order, and a flag with a value can be repeated. "
        "An ID is a number, or a name as `spvtables dis` prints it.",
    )
    for flag, metavar, reader, help in _WITH_VALUES:
        edits.add_argument(
            f"--{flag}", metavar=metavar, type=reader, action="append", default=[], help=help
        )
    for flag, help in _SWITCHES.items():
        edits.add_argument(f"--{flag}", action="store_true", help=help)
    edits.add_argument(
        "--set-version",
        type=read.version,
        metavar="VERSION",
        help="move to another version of SPIR-V, as in 1.3; it comes before --declare-missing",
    )
    checks = parser.add_mutually_exclusive_group()
    checks.add_argument(
        "--allow-invalid", action="store_true", help="write the result even if the edits spoil it"
    )
    checks.add_argument(
        "--validate", action="store_true", help="write no invalid module, even for an invalid input"
    )
    for flag, help in _OPTIONS.items():
        parser.add_argument(f"--{flag}", action="store_true", help=help)
    parser.add_argument(
        "--target-env",
        metavar="ENV",
        help="the API to declare and validate for, as in vulkan1.1 (default: the input's)",
    )


def run(options: argparse.Namespace) -> int:
    edits = (*(each[0] for each in _WITH_VALUES), *_SWITCHES, "set-version")
    if not any(_value(options, flag) for flag in edits):
        raise streams.UsageError("name an edit, such as --remove-unused; --help lists them")
    for flag in _MAPPINGS:
        last = dict(_value(options, flag))
        if any(
            last[key] is not value and last[key] != value for key, value in _value(options, flag)
        ):
            raise streams.UsageError(f"--{flag} gives two values to one thing; leave one out")
    removes = options.remove_unused or options.optimize or options.keep_entry_point
    if options.keep_resources and not removes:
        raise streams.UsageError(
            "--keep-resources goes with --remove-unused, --optimize or --keep-entry-point"
        )
    if options.only_given and not (options.freeze_spec_constants and options.set_spec_constant):
        raise streams.UsageError(
            "--only-given goes with --freeze-spec-constants and --set-spec-constant"
        )
    try:
        environment(options.target_env)
    except spv.UnknownNameError as error:
        raise streams.UsageError(str(error)) from None
    if not options.output and options.out_dir is None and terminal.is_terminal(sys.stdout):
        raise streams.UsageError("say where the binary goes with -o, which may name the input")
    return batch.run(options, _convert, (".spv", ".spv"), streams.STANDARD_STREAM)


def _value(options: argparse.Namespace, flag: str) -> Any:
    return getattr(options, flag.replace("-", "_"))


def _convert(path: str, options: argparse.Namespace) -> tuple[bytes, list[str]]:
    module = streams.read_module(path, options)
    pending = Pending(_standard(module, options), follows_version=not options.target_env)
    if not options.validate:
        pending.advice = "; --allow-invalid writes it all the same"
    with held_to(module, pending):
        _edit_ids(module, options)
        _edit_interface(module, options)
        _edit_everything(module, options)
    return spv.encode(module), []


def _standard(module: spv.Module, options: argparse.Namespace) -> Standard | None:
    """What the result must be valid for: by default, what the input is valid for."""
    standard = None if options.allow_invalid else standard_of(module)
    standard = standard or (Standard() if options.validate else None)
    return standard.for_env(options.target_env) if standard and options.target_env else standard


def _edit_everything(module: spv.Module, options: argparse.Namespace) -> None:
    if options.optimize:
        edit.optimize(module, keep_resources=options.keep_resources)
    if options.strip_nonsemantic:
        edit.strip_nonsemantic(module)
    if options.strip_debug:
        edit.strip_debug(module)
    if options.remove_unused:
        edit.remove_unused(module, keep_resources=options.keep_resources)
    if options.set_version:
        edit.set_version(module, options.set_version)
    if options.declare_missing:
        edit.declare_missing(module, target_env=options.target_env)
    if options.compact_ids:
        edit.compact_ids(module)


def _edit_ids(module: spv.Module, options: argparse.Namespace) -> None:
    def definition(text: str) -> spv.Instruction:
        found = module.definition(read.id_in(module, text))
        assert found is not None
        return found

    for instruction in read.instructions_in(module, "\n".join(options.add)) if options.add else ():
        edit.add_instruction(module, instruction)
    for subject, (decoration, texts) in options.set_decoration:
        target, member = read.subject_in(module, subject)
        parameters = read.parameters_in(module, decoration, texts)
        edit.set_decoration(module, target, decoration, *parameters, member=member)
    for old, new in options.replace_uses:
        edit.replace_uses(module, read.id_in(module, old), read.id_in(module, new))
    for text in options.split_block:
        edit.split_block(module, definition(text))
    # A name may rest on what an earlier removal takes away, so all are looked up first.
    for id in [definition(text).result for text in options.remove]:
        if instruction_left := module.definition(id):
            edit.remove(module, instruction_left)


def _edit_interface(module: spv.Module, options: argparse.Namespace) -> None:
    keys = {"ignore_missing": options.ignore_missing}
    values = read.spec_values_in(module, options.set_spec_constant, **keys)
    if kept := options.keep_entry_point and read.entry_points_in(
        module, options.keep_entry_point, **keys
    ):
        edit.keep_entry_points(module, kept, keep_resources=options.keep_resources)
        # A constant that has just gone with its entry point needs no value.
        values = _only(values, {each.spec_id for each in spv.reflect(module).spec_constants})
    names, slots = dict(options.rename_entry_point), dict(options.remap_binding)
    if options.ignore_missing:
        face = spv.reflect(module)
        names = _only(names, {each.name for each in face.entry_points})
        slots = _only(slots, {(each.set, each.binding) for each in face.resources})
    for old, new in names.items():
        edit.rename_entry_point(module, old, new)
    if slots or options.move_set or options.shift_set or options.shift:
        edit.remap_bindings(
            module,
            slots,
            move_sets=dict(options.move_set),
            shift_sets=dict(options.shift_set),
            shift_kinds=dict(options.shift),
            refuse_occupied=not options.allow_shared_slots,
        )
    if options.freeze_spec_constants:
        edit.freeze_spec_constants(module, values, only_given=options.only_given)
        return
    for spec_id, value in values.items():
        edit.set_spec_constant(module, spec_id, value)


def _only(mapping: dict[Any, Any], present: set[Any]) -> dict[Any, Any]:
    return {key: value for key, value in mapping.items() if key in present}
