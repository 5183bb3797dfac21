"""Checks one instruction against a module that is still being built."""

from collections.abc import Sequence

from spvtables._analysis.ids.definitions import NOTHING
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.needs.declared import DECLARING, Features
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Words, anatomy_of
from spvtables._binary.tables.known import OP
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.release import VERSION
from spvtables._generated.roles import SECTIONS
from spvtables._validate.context import Context
from spvtables._validate.naming import friendly_names
from spvtables._validate.options import Options, environment
from spvtables._validate.registry import Check
from spvtables._validate.rules import Broken
from spvtables._validate.selection import selection_for
from spvtables._validate.structure.operand_kinds import check_operand_kinds

_VALUES = {opcode for opcode, row in INSTRUCTIONS.items() if row[1] == TYPE_AND_RESULT} - {
    OP.Function
}


class _Checker(Analysis):
    """By the operands' types of what has passed, it keeps the checks that ask more than those."""

    version: tuple[int, int] | None = None

    def __init__(self, module: Module) -> None:
        def find(*opcodes: int) -> list[Words]:
            return [each.words for each in module.find(*(each for each in opcodes if each >= 0))]

        self.lookups = Lookups.of(module)
        version, names = self.version or module.header.version, friendly_names(module)
        self.context = Context(
            self.lookups, Features(find), version, environment(None), Options(), names
        )
        self.remaining: dict[tuple[object, ...], list[Check]] = {}

    def follow(self, added: Sequence[Instruction], removed: Sequence[Instruction]) -> bool:
        if removed:
            return not any(each._number in SECTIONS for each in (*added, *removed))
        is_header_change = not added
        return (
            not is_header_change
            and added[0]._number not in DECLARING
            and self.context.types is self.lookups.types
        )


class _NewestChecker(_Checker):
    version = VERSION


def check_instruction(
    module: Module, instruction: Instruction, *, newest: bool = False
) -> str | None:
    """What is wrong with it, as far as nothing that is added later can put that right.

    With `newest`, the module is taken to have the newest version of SPIR-V.
    """
    checker = (_NewestChecker if newest else _Checker).of(module)
    v, words = checker.context, instruction.words
    anatomy, definitions = anatomy_of(words, instruction._context), v.definitions
    if anatomy.problem:
        return None
    key: list[object] = [anatomy]
    for place in anatomy.ids:
        definition = definitions[words[place]]
        if definition is NOTHING:
            return None
        key.append(definition[1] if definition[0] & 0xFFFF in _VALUES else ~words[place])
    signature = (*key, *map(words.__getitem__, anatomy.literals))
    try:
        if (checks := checker.remaining.get(signature)) is None:
            check_operand_kinds(v, words)
            checks = [each for each in selection_for(anatomy).checks if not each.needs_module]
            for check in checks:
                check.function(v, words)
            checker.remaining[signature] = [each for each in checks if each.by != "types"]
        else:
            for check in checks:
                check.function(v, words)
    except Broken as finding:
        return finding.message if finding.rule.immediate else None
    return None
