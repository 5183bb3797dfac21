"""Finds a built-in in the module, or makes its variable with the type that the stage gives it."""

from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import DECORATION, MODE, OP, STAGE
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.undoing import assign
from spvtables._build.expressions.layouts import array_of
from spvtables._build.expressions.memory import BlockMember, global_variable
from spvtables._build.expressions.types import matrix_of, named_type, pointer_to, vector_of
from spvtables._build.values import Value
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._core.interface_facts import BuiltInFacts
from spvtables._edit.directory import Directory
from spvtables._generated import roles
from spvtables._generated.built_ins import BUILT_INS
from spvtables.enums import BuiltIn, Decoration, StorageClass

_MESH = STAGE("MeshEXT MeshNV")
_TESSELLATION = STAGE("TessellationControl TessellationEvaluation")
# Vulkan promises room for this many in a patch.
_PATCH_VERTICES = 32
_INPUT_VERTICES = {
    MODE.InputPoints: 1,
    MODE.InputLines: 2,
    MODE.Triangles: 3,
    MODE.InputLinesAdjacency: 4,
    MODE.InputTrianglesAdjacency: 6,
}
# Stands for the built-in in the key of a block of them.
_IN_A_BLOCK = -1


class _BuiltInVariables(Directory[tuple[int, int | None]]):
    opcodes = roles.VARIABLES

    def key_of(self, lookups: Lookups, id: int) -> tuple[int, int | None] | None:
        pointer = lookups.types.of_value(id)
        which = lookups.annotations.value(id, DECORATION.BuiltIn)
        if which is None and pointer.element.without_arrays.is_struct:
            which = _IN_A_BLOCK
        return None if which is None else (which, pointer.storage_class)


def built_in(
    e: Emitter, which: BuiltIn, type: TypeInfo | None, output: bool | None, name: str | None
) -> Value:
    if table_of(which) != "BuiltIn":
        raise EditOperandError(f"give built_in a member of BuiltIn, not {brief(which)}")
    facts, (stage, modes) = BUILT_INS.get(which, BuiltInFacts()), current_entry_point(e)
    is_output = _is_output(facts, stage) if output is None else output
    storage = StorageClass.Output if is_output else StorageClass.Input
    if (known := _existing(e, which, storage, type)) is not None:
        return known
    if type is None:
        length = _array_length(which, facts, stage, modes, is_output)
        type = _usual_type(e, which, facts, length)
    variable = global_variable(e, type, storage, name)
    e.OpDecorate(variable, Decoration.BuiltIn, which)
    if facts.decoration is not None:
        e.OpDecorate(variable, Decoration(facts.decoration))
    if stage in _MESH and is_output and facts.primitive and facts.mode is None:
        e.OpDecorate(variable, Decoration.PerPrimitiveEXT)
    e.notes.stage_variables.add(variable.id, facts)
    _prefer_core(e, which)
    return variable


def _existing(e: Emitter, which: int, storage: int, type: TypeInfo | None) -> Value | None:
    known, annotations = _BuiltInVariables.read(e.module), Lookups.of(e.module).annotations
    for id in known.get((which, storage), ()):
        if type is None or type.id == e.types.of_value(id).element_id:
            return e.value(id)
    for id in known.get((_IN_A_BLOCK, storage), ()):
        held = e.types.of_value(id).element
        block = held.without_arrays
        for number, member in enumerate(block.members):
            if annotations.value(block.id, DECORATION.BuiltIn, number) == which:
                return _block_member(e, e.value(id), number, member)
    return None


def _block_member(e: Emitter, variable: Value, number: int, type: TypeInfo) -> Value:
    pointer = variable._info
    if pointer.element.is_array:
        type = array_of(e, type, Id(pointer.element.words[-1]))
    info = pointer_to(e, pointer.storage_class or 0, type)
    member = BlockMember(
        e.language, variable._instruction, info, variable._items, variable._scope, True
    )
    member._variable, member._member = variable, number
    member._depth = int(pointer.element.is_array)
    return member


def current_entry_point(e: Emitter) -> tuple[int | None, dict[int, tuple[int, ...]]]:
    """The stage and the modes of the one that was opened last, or else of the module's only one."""
    entries = [each.words for each in e.module.find(OP.EntryPoint)]
    if e.notes.stage is not None:
        entries = [words for words in entries if words[1] == e.notes.stage][-1:]
    if len({words[1] for words in entries}) != 1:
        return e.notes.stage, {}
    stated = (each.words for each in e.module.find(OP.ExecutionMode))
    return entries[-1][1], {words[2]: words[3:] for words in stated if words[1] == entries[-1][2]}


def _is_output(facts: BuiltInFacts, stage: int | None) -> bool:
    if stage in facts.output or stage in facts.input:
        return stage in facts.output
    return bool(facts.output) and STAGE.Fragment not in facts.input


def _array_length(
    which: BuiltIn,
    facts: BuiltInFacts,
    stage: int | None,
    modes: dict[int, tuple[int, ...]],
    is_output: bool,
) -> int | None:
    """Of a built-in that exists once for each vertex or primitive."""
    is_per_vertex = stage in facts.arrayed and not facts.primitive
    is_of_a_mesh = stage in _MESH or (stage is None and facts.output == (STAGE.MeshEXT,))
    if is_output and is_of_a_mesh and facts.primitive:
        length, needed = modes.get(MODE.OutputPrimitivesEXT), "OutputPrimitivesEXT"
    elif is_output and is_per_vertex and (is_of_a_mesh or stage == STAGE.TessellationControl):
        length, needed = modes.get(MODE.OutputVertices), "OutputVertices"
    elif is_per_vertex and not is_output and stage == STAGE.Geometry:
        length = tuple(count for mode, count in _INPUT_VERTICES.items() if mode in modes)
        needed = "for the input, such as Triangles,"
    else:
        return (
            _PATCH_VERTICES if is_per_vertex and not is_output and stage in _TESSELLATION else None
        )
    if not length:
        raise EditError(
            f"{which.name} is an array here; give the entry point its execution mode {needed} "
            "first, or give built_in the array's type"
        )
    return length[0]


def _usual_type(e: Emitter, which: BuiltIn, facts: BuiltInFacts, count: int | None) -> TypeInfo:
    shape = facts.shape
    if facts.constant and not facts.input:
        raise EditError(f"{which.name} is a constant; decorate a constant() with it")
    if shape is None or (shape.length == 0 and not (count and facts.primitive)):
        raise EditError(f"{which.name} has no one type; give built_in the type that you need")
    letter = "f" if shape.scalar == "float" else "u"
    scalar = named_type(e, "bool" if shape.scalar == "bool" else f"{letter}{shape.width or 32}")
    type = vector_of(e, scalar, shape.components)
    type = matrix_of(e, type, shape.columns) if shape.columns > 1 else type
    for length in filter(None, (shape.length, count)):
        type = array_of(e, type, length)
    return type


def _prefer_core(e: Emitter, which: BuiltIn) -> None:
    """Before SPIR-V 1.3, a subgroup's built-ins need an extension that few devices have."""
    for name in descriptors_of("BuiltIn")[which].capabilities:
        if name.startswith("GroupNonUniform"):
            assign(e.module, e.notes, "lowest_version", descriptors_of("Capability")[name].version)
