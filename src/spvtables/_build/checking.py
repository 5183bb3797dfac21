"""What `check=True` asks of each instruction as it is added."""

from spvtables._analysis.lookups import Lookups
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import current_numbers
from spvtables._build.cursor import Cursor
from spvtables._build.remembered import Remembered
from spvtables._core.errors import EditError
from spvtables._validate.live import check_instruction

_RETURNS = OP("Return ReturnValue")
_TYPED_CHAINS = OP("AccessChain InBoundsAccessChain")
_ON_VALUES = ("Arithmetic", "Bit", "Composite", "Conversion", "Relational_and_Logical", "Image")
# These take operands of different types by design.
_MIXING_TYPES = ("Composite", "Image")
# How the names of one operation differ between floats and integers.
_FLOAT_PREFIXES = ["OpFOrd", "OpF"]
_INTEGER_PREFIXES = ["OpI", "OpS", "OpU"]


def check_placed(module: Module, cursor: Cursor, instruction: Instruction) -> None:
    if message := check_instruction(module, instruction):
        raise EditError(message + _advice(module, instruction))
    if instruction._number in _RETURNS:
        function = cursor.function(instruction.name)
        check_return(module, function, has_value=instruction._number == OP.ReturnValue)


def check_return(module: Module, function: Instruction, *, has_value: bool) -> None:
    types = Lookups.of(module).types
    wanted = types[function.type_id or 0]
    if wanted.is_void and has_value:
        raise EditError("the function returns nothing, so return without a value")
    if wanted.id and not wanted.is_void and not has_value:
        raise EditError("the function must return a value; write b.return_(value)")


def check_writable(module: Module, store: Instruction, read_only: Remembered[str]) -> None:
    """SPIR-V itself allows these stores, so the rules for one instruction let them pass."""
    seen, pointer = set(), module.definition(store.operands[0])
    while pointer and pointer._number in _TYPED_CHAINS and pointer.result not in seen:
        seen.add(pointer.result)
        pointer = module.definition(pointer.operands[0])
    if pointer and (advice := read_only.get(pointer.result, "")):
        raise EditError(f"OpStore writes to a buffer that the shader may only read; {advice}")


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
