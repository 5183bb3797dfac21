"""Spells the declarations of a later version of SPIR-V with those of an earlier one."""

from itertools import filterfalse

from spvtables._analysis.interface.listed_variables import STAGE_STORAGE
from spvtables._analysis.needs.declared import with_implied
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import (
    BUILT_IN,
    CAPABILITY,
    DECORATION,
    MODE,
    OP,
    STORAGE,
    Known,
)
from spvtables._edit.versions.writing import everything_in, undecorate
from spvtables._ir.declarations import Variable, fixed_integer
from spvtables._ir.nodes import Node, Note
from spvtables._ir.program import Program, decorate, make

_SUBGROUP = Known("Scope").Subgroup
_LITERAL_MODES = {
    MODE.LocalSizeId: MODE.LocalSize,
    MODE.LocalSizeHintId: MODE.LocalSizeHint,
    MODE.SubgroupsPerWorkgroupId: MODE.SubgroupsPerWorkgroup,
}
_LITERAL_DECORATIONS = {
    DECORATION.AlignmentId: DECORATION.Alignment,
    DECORATION.MaxByteOffsetId: DECORATION.MaxByteOffset,
}
_OF_LAYERS = CAPABILITY("ShaderLayer ShaderViewportIndex")
_OWN_MEMORY = STORAGE("Function Private")


def literal_workgroups(program: Program) -> None:
    """Vulkan takes LocalSizeId only from 1.3. Before, a built-in constant gave a settable size."""
    sizes = [m for f in program.functions for m in f.modes if m.kind == MODE.LocalSizeId]
    has_built_in = any(
        node.decoration_value(DECORATION.BuiltIn) == BUILT_IN.WorkgroupSize
        for node in program.globals
    )
    is_shader = CAPABILITY.Kernel not in program.capabilities
    if is_shader and not has_built_in and any(None in _numbers(each) for each in sizes):
        has_built_in = _add_built_in(program, sizes)
    for mode in sizes:
        numbers = _numbers(mode)
        if is_shader and has_built_in:  # It overrides the mode.
            numbers = [getattr(each, "value", None) or 1 for each in mode.operands]
        _with_literals(mode, OP.ExecutionMode, MODE.LocalSize, numbers)


def _add_built_in(program: Program, sizes: list[Note]) -> bool:
    """It holds for all entry points, so they must agree."""
    parts = sizes[0].operands
    has_other = any(entry.mode(MODE.LocalSize) for entry in program.entry_points)
    if has_other or any(each.operands != parts for each in sizes):
        return False
    word = program.type(OP.TypeInt, 32, 0)
    zero = [program.scalar(word, 0)] if any(each.type is not word for each in parts) else []
    parts = [
        (
            each
            if each.type is word
            else program.declare(OP.SpecConstantOp, word, [OP.IAdd, each, *zero])
        )
        for each in parts
    ]
    size = make(OP.SpecConstantComposite, program.type(OP.TypeVector, word, len(parts)), parts)
    decorate(size, DECORATION.BuiltIn, BUILT_IN.WorkgroupSize)
    program.globals.append(size)
    return True


def literal_parameters(program: Program) -> None:
    for mode in [m for f in program.functions for m in f.modes if m.kind in _LITERAL_MODES]:
        _with_literals(mode, OP.ExecutionMode, _LITERAL_MODES[mode.kind], _numbers(mode))
    for node in everything_in(program):
        for note in [each for each in node.decorations if each.kind in _LITERAL_DECORATIONS]:
            _with_literals(note, OP.Decorate, _LITERAL_DECORATIONS[note.kind], _numbers(note))


def _numbers(note: Note) -> list[int | None]:
    return list(map(fixed_integer, note.operands))


def _with_literals(note: Note, opcode: int, kind: int, numbers: list[int | None]) -> None:
    if all(each is not None and not each >> 32 for each in numbers):
        note.become(opcode, numbers)
        note.kind = kind


def no_uniform_capability(program: Program) -> None:
    if CAPABILITY.UniformDecoration in program.capabilities:
        program.capabilities.remove(CAPABILITY.UniformDecoration)
        for node in everything_in(program) if CAPABILITY.Kernel in program.capabilities else ():
            undecorate(node, DECORATION.Uniform, DECORATION.UniformId)


def one_layer_capability(program: Program) -> None:
    if _OF_LAYERS.intersection(program.capabilities):
        joined = CAPABILITY.ShaderViewportIndexLayerEXT
        respelled = (joined if each in _OF_LAYERS else each for each in program.capabilities)
        program.capabilities = list(dict.fromkeys(respelled))


def older_capabilities(program: Program) -> None:
    """One that the version cannot have goes. If anything needs it, that is refused afterwards."""
    known, version = descriptors_of("Capability"), program.header.version

    def is_too_new(capability: int) -> bool:
        info = known[capability]
        return not info.extensions and (info.version or version) > version

    stated = [
        e for c in program.capabilities for e in (sorted(with_implied(c)) if is_too_new(c) else [c])
    ]
    program.capabilities = list(dict.fromkeys(filterfalse(is_too_new, stated)))


def stage_interfaces(program: Program) -> None:
    for entry in program.entry_points:
        entry.interface = [each for each in entry.interface if each.storage_class in STAGE_STORAGE]


def fewer_promises(program: Program) -> None:
    """These decorations only tell a compiler what it may assume."""
    wraps = "SPV_KHR_no_integer_wrap_decoration" not in program.extensions
    for node in [node for node in everything_in(program) if node.decorations]:
        if isinstance(node, Variable) and node.storage_class in _OWN_MEMORY:
            undecorate(node, DECORATION.NonWritable)
        if wraps:
            undecorate(node, DECORATION.NoSignedWrap, DECORATION.NoUnsignedWrap)
        _uniform_in_a_subgroup(node)


def _uniform_in_a_subgroup(node: Node) -> None:
    if scope := node.decoration_value(DECORATION.UniformId):
        undecorate(node, DECORATION.UniformId)
        if fixed_integer(scope) == _SUBGROUP and not node.decoration(DECORATION.Uniform):
            decorate(node, DECORATION.Uniform)


def no_remarks(program: Program) -> None:
    program.preamble = [node for node in program.preamble if node.opcode != OP.ModuleProcessed]
    for node in everything_in(program):
        undecorate(node, DECORATION.MaxByteOffset)
