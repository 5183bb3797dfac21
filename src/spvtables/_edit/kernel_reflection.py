"""Keeps `ClspvReflection` right, which tells an OpenCL runtime where each argument is bound."""

from collections.abc import Sequence

from spvtables import ops
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container import index
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._edit.safety import make
from spvtables._edit.sections import add_instruction, later_declarations, move_before
from spvtables._generated import roles

# (set, binding)
Slot = tuple[int, int]

_SET = "NonSemantic.ClspvReflection."


def is_reflection(instruction: Instruction) -> bool:
    is_of_set = instruction._number in roles.EXTENDED and str(instruction._context).startswith(_SET)
    return is_of_set and not instruction.problem and instruction.ext is not None


def kernels_of(module: Module, function: int) -> list[Instruction]:
    """Each `Kernel` that describes the function."""
    return module._index(_by_kernel).get(function)


def _by_kernel(instruction: Instruction) -> Sequence[int]:
    is_kernel = is_reflection(instruction) and getattr(instruction.ext, "name", "") == "Kernel"
    return ops.ExtInst(instruction).arguments[:1] if is_kernel else ()


class Described:
    """An instruction that names a slot. `function` is that of its kernel, if it has one."""

    def __init__(self, module: Module, instruction: Instruction) -> None:
        self.instruction = instruction
        self.name: str = getattr(instruction.ext, "name", "")
        self._at = _slot_word(instruction) or 0
        self._ids = instruction.words[self._at : self._at + 2]
        set, binding = map(Lookups.of(module).types.fixed_integer, self._ids)
        self.slot = None if set is None or binding is None else (set, binding)
        kernel = module.definition(ops.ExtInst(instruction).arguments[0])
        self.function = next(iter(_by_kernel(kernel)), None) if kernel else None

    def move(self, module: Module, new: Slot) -> None:
        words, ids = list(self.instruction.words), []
        for id, old_value, value in zip(self._ids, self.slot or new, new, strict=True):
            ids.append(id if value == old_value else _constant_like(module, id, value))
        words[self._at : self._at + 2] = ids
        move_before(module, self.instruction, later_declarations(module, ids, self.instruction))
        moved = make(module, self.instruction._number, words[3:], *words[1:3])
        module.replace(self.instruction, moved)


def described_slots(module: Module) -> list[tuple[Described, Slot]]:
    if not module._index(index.by_opcode).count(OP.ExtInstImport):
        return []
    found = (Described(module, each) for each in module._index(_by_having_a_slot).get(True))
    return [(each, each.slot) for each in found if each.slot]


def _by_having_a_slot(instruction: Instruction) -> Sequence[bool]:
    return (True,) if is_reflection(instruction) and _slot_word(instruction) else ()


def _slot_word(instruction: Instruction) -> int | None:
    """The word of the descriptor set, which the binding follows."""
    return next((f.span.start for f in instruction.fields if f.name == "DescriptorSet"), None)


def _constant_like(module: Module, other: int, value: int) -> int:
    type = module.type_of(other)
    same = module._index(_by_value).first((type, value))
    new = same or add_instruction(module, make(module, OP.Constant, [value], type, module.new_id()))
    return new.result


def _by_value(instruction: Instruction) -> Sequence[tuple[int, ...]]:
    is_constant = instruction._number == OP.Constant and index.by_result(instruction)
    return ((instruction.words[1], *instruction.words[3:]),) if is_constant else ()
