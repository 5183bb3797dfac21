"""What a Builder that checks asks of each instruction as it is added."""

from spvtables._analysis.ids.mentions import named
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.tables.spellings import current_numbers
from spvtables._build.emitting.cursor import Cursor
from spvtables._build.emitting.notes import Notes
from spvtables._build.emitting.remembered import Remembered
from spvtables._core.errors import EditError, brief, printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._edit.directory import Directory
from spvtables._generated import groups, roles
from spvtables._validate.live import check_instruction

_RETURNS = OP("Return ReturnValue")
_TYPED_CHAINS = OP("AccessChain InBoundsAccessChain")
_WRITES = OP("Store CopyMemory") | groups.ATOMICS - {OP.AtomicLoad}
_SLOT = DECORATION("DescriptorSet Binding")
_ON_VALUES = ("Arithmetic", "Bit", "Composite", "Conversion", "Relational_and_Logical", "Image")
# These take operands of different types by design.
_MIXING_TYPES = ("Composite", "Image")
# How the names of one operation differ between floats and integers.
_FLOAT_PREFIXES = ["OpFOrd", "OpF"]
_INTEGER_PREFIXES = ["OpI", "OpS", "OpU"]


class _Slots(Directory[tuple[int, int]]):
    opcodes = roles.VARIABLES

    def key_of(self, lookups: Lookups, id: int) -> tuple[int, int] | None:
        set = lookups.annotations.value(id, DECORATION.DescriptorSet)
        binding = lookups.annotations.value(id, DECORATION.Binding)
        return None if set is None or binding is None else (set, binding)


class _SpecIds(Directory[int]):
    opcodes = groups.SPEC_CONSTANTS

    def key_of(self, lookups: Lookups, id: int) -> int | None:
        return lookups.annotations.value(id, DECORATION.SpecId)


def check_placed(module: Module, cursor: Cursor, instruction: Instruction, notes: Notes) -> None:
    message = check_instruction(module, instruction)
    if message and (notes.has_version or check_instruction(module, instruction, newest=True)):
        raise EditError(message + _advice(module, instruction))
    # The validator lets the rest pass, since SPIR-V itself allows it.
    opcode = instruction._number
    if opcode in _RETURNS:
        function = cursor.function(instruction.name)
        check_return(module, function, has_value=opcode == OP.ReturnValue)
    elif opcode in _TYPED_CHAINS:
        _check_indices(module, instruction)
    elif opcode in _WRITES and notes.read_only:
        _check_writable(module, instruction, notes.read_only)
    elif opcode == OP.Decorate:
        _check_distinct(module, *instruction.words[1:3])


def check_index(module: Module, type: TypeInfo, number: int) -> None:
    if number < 0 or (type.count is not None and number >= type.count):
        valid = "from 0 up" if type.count is None else f"from 0 to {type.count - 1}"
        raise EditError(f"{name_of_type(module, type)} takes an index {valid}, not {brief(number)}")


def name_of_type(module: Module, type: TypeInfo) -> str:
    return printable(type_name(type, Lookups.of(module).annotations), MAX_QUOTED)


def check_return(module: Module, function: Instruction, *, has_value: bool) -> None:
    types = Lookups.of(module).types
    wanted = types[function.type_id or 0]
    if wanted.is_void and has_value:
        raise EditError("the function returns nothing, so return without a value")
    if wanted.id and not wanted.is_void and not has_value:
        raise EditError("the function must return a value; write b.return_(value)")


def _check_indices(module: Module, chain: Instruction) -> None:
    types = Lookups.of(module).types
    base, *indices = chain.words[3:]
    type = types.of_value(base).element
    for index in indices:
        number = types.fixed_integer(index)
        if number is not None and type.id:
            check_index(module, type, number)
        type = type.members[number or 0] if type.is_struct else type.element


def _check_writable(module: Module, write: Instruction, read_only: Remembered[str]) -> None:
    seen, pointer = set(), module.definition(write.operands[0])
    while pointer and pointer._number in _TYPED_CHAINS and pointer.result not in seen:
        seen.add(pointer.result)
        pointer = module.definition(pointer.operands[0])
    if pointer and (advice := read_only.get(pointer.result, "")):
        raise EditError(f"{write.name} writes to a buffer that the shader may only read; {advice}")


def _check_distinct(module: Module, id: int, decoration: int) -> None:
    lookups = Lookups.of(module)
    if decoration == DECORATION.SpecId:
        number = _SpecIds.of(module).key_of(lookups, id)
        for other in _SpecIds.read(module).get(number or 0, {}).keys() - {id}:
            raise EditError(
                f"{named(module, other)} has the specialisation id {number} already; "
                "use that constant, or choose another id"
            )
    elif decoration in _SLOT and not lookups.annotations.has(id, DECORATION.Aliased):
        slot = _Slots.of(module).key_of(lookups, id)
        for other in _Slots.read(module).get(slot, {}).keys() - {id} if slot else ():
            raise EditError(
                "set {}, binding {} is taken by {}; ".format(*slot or (), named(module, other))
                + "use that resource, or choose another binding"
            )


def _advice(module: Module, instruction: Instruction) -> str:
    """What the usual causes call for. The validator says only what is wrong."""
    types = Lookups.of(module).types
    operands = [type for id in instruction.ids if (type := types.of_value(id)).id]
    info = instruction.info
    if not (info and (info.category in _ON_VALUES or instruction.ext)):
        return ""
    if any(each.is_pointer for each in operands):
        return "; get the value behind a pointer with load()"
    scalars = {each.scalar for each in operands}
    if info.category in _MIXING_TYPES or not scalars:
        return ""
    if len(scalars) > 1:
        return "; convert the operands to one type first"
    if any(each.is_scalar for each in operands) and any(each.is_vector for each in operands):
        return "; make a vector of the scalar with OpCompositeConstruct"
    is_float = scalars.pop().is_float
    wrong, right = _FLOAT_PREFIXES, _INTEGER_PREFIXES
    if is_float:
        wrong, right = right, wrong
    stems = [info.name.removeprefix(each) for each in wrong if info.name.startswith(each)]
    others = [each + stem for stem in stems[:1] for each in right]
    fitting = " or ".join(each for each in others if each in current_numbers("Op"))
    return f"; for {'floats' if is_float else 'integers'}, use {fitting}" if fitting else ""
