"""Removes the functions, variables, types and constants that nothing needs."""

from collections.abc import Container, Iterator

from spvtables._analysis.control.enclosing_block import debug_name
from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP, STORAGE, Known
from spvtables._edit.annotations import needed_ids
from spvtables._edit.removal import CONTINUATIONS, discard, is_built_in_constant, is_only_described
from spvtables._edit.safety import may_hide_ids, whole_edit
from spvtables._edit.sections import GLOBALS, is_local_variable, section_of
from spvtables._generated import roles

_IMPORT = Known("LinkageType").Import
# The stages before and after this one count on these, whether or not its code uses them.
_BETWEEN_STAGES = STORAGE("Input Output")
# A variable of any other storage class, such as a ray's payload, can matter without a mention.
_REMOVABLE = _BETWEEN_STAGES | STORAGE(
    "Function Private Workgroup CrossWorkgroup Uniform UniformConstant StorageBuffer PushConstant "
    "AtomicCounter"
)
_SET_BY_THE_HOST = DECORATION("Binding Location SpecId")


@whole_edit
def remove_unused(module: Module, *, keep_resources: bool = False) -> None:
    """Remove the functions, variables, types and constants that no entry point or export needs.

    Their names and decorations go too. The inputs and outputs that an entry point lists stay,
    because other stages are matched against them.

    Args:
        module: The module to change.
        keep_resources: Keep unused resources, push constants and specialisation constants.

    Raises:
        EditError: An instruction that is not understood may use something that would go.
    """
    remove_all_unused(module, keep_resources)


def remove_all_unused(module: Module, keep_resources: bool, orphans: Container[int] = ()) -> None:
    """`orphans` are variables that go if they are unused, whatever their storage class."""
    units, fixed = _split_into_units(module)
    waiting = [id for each in fixed for id in _needs_of(module, each)]
    waiting += [
        id
        for id, unit in units.items()
        if _is_wanted(module, unit[0], keep_resources, id in orphans)
    ]
    live: set[int] = set()
    by_target = module._index(index.by_target)
    while waiting:
        id = waiting.pop()
        if id in live:
            continue
        live.add(id)
        for instruction in units.get(id, ()):
            waiting += _needs_of(module, instruction)
        for annotation in by_target.get(id):
            is_listing = annotation._number in GROUP_OPCODES
            waiting += annotation.words[1:2] if is_listing else needed_ids(annotation)
    discard(module, [each for id, unit in units.items() if id not in live for each in unit])


def _split_into_units(module: Module) -> tuple[dict[int, list[Instruction]], list[Instruction]]:
    """What can go, each under the id that stands for it; and the instructions that stay."""
    units: dict[int, list[Instruction]] = {}
    fixed: list[Instruction] = []
    function: list[Instruction] | None = None
    last = fixed
    for instruction in module:
        opcode, result = instruction._number, instruction.result_id
        if opcode in index.ANNOTATIONS or opcode == OP.TypeForwardPointer:
            continue
        if result is not None and _is_unit(instruction, inside_function=function is not None):
            last = units.setdefault(result, [])
        elif opcode not in CONTINUATIONS:
            last = fixed if function is None else function
        last.append(instruction)
        if opcode in (OP.Function, OP.FunctionEnd):
            function = last if opcode == OP.Function else None
    return units, fixed


def _is_unit(instruction: Instruction, *, inside_function: bool) -> bool:
    opcode = instruction._number
    if inside_function and opcode != OP.Function:
        return is_local_variable(instruction)
    if opcode in (OP.Function, OP.DecorationGroup):
        return True
    return opcode not in roles.EXTENDED and section_of(instruction) == GLOBALS


def _needs_of(module: Module, instruction: Instruction) -> Iterator[int]:
    if instruction._number == OP.EntryPoint and not may_hide_ids(instruction):
        types = Lookups.of(module).types
        function, *interface = instruction.ids or (0,)
        yield function
        yield from (id for id in interface if types.of_value(id).storage_class in _BETWEEN_STAGES)
    elif debug_name(instruction):
        yield from (id for id in instruction.ids if not is_only_described(module.definition(id)))
    else:
        yield from instruction.ids
        # Its decorations may need ids of their own.
        yield from index.by_result(instruction)


def _is_wanted(
    module: Module, definition: Instruction, keep_resources: bool, is_orphan: bool
) -> bool:
    """Whether something outside the module can refer to it."""
    if definition._number == OP.DecorationGroup:
        return False
    lookups = Lookups.of(module)
    stated = lookups.annotations.firsts(definition.result)
    if stated.get((None, DECORATION.LinkageAttributes), (_IMPORT,))[-1:] != (_IMPORT,):
        return True
    if definition._number in roles.VARIABLES:
        storage = lookups.types.of_value(definition.result).storage_class
        may_matter = storage not in _REMOVABLE and not is_orphan
        if may_matter or (keep_resources and storage == STORAGE.PushConstant):
            return True
        if storage in _BETWEEN_STAGES:
            return False
    elif is_built_in_constant(module, definition):
        return True
    return keep_resources and any((None, kind) in stated for kind in _SET_BY_THE_HOST)
