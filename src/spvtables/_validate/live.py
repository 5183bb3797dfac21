"""Checks one instruction against a module that is still being built."""

from collections.abc import Sequence

from spvtables._analysis.ids.definitions import NOTHING
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.needs.declared import DECLARING, Features
from spvtables._binary.container.analysis import Analysis
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Words
from spvtables._generated.release import VERSION
from spvtables._generated.roles import SECTIONS
from spvtables._validate.context import Context
from spvtables._validate.naming import friendly_names
from spvtables._validate.options import Options, environment
from spvtables._validate.rules import Broken
from spvtables._validate.selection import selection_for
from spvtables._validate.structure.operand_kinds import check_operand_kinds


class _Checker(Analysis):
    """It remembers the instructions that have passed, by their operands' types."""

    version: tuple[int, int] | None = None

    def __init__(self, module: Module) -> None:
        def find(*opcodes: int) -> list[Words]:
            return [each.words for each in module.find(*(each for each in opcodes if each >= 0))]

        self.lookups = Lookups.of(module)
        version, names = self.version or module.header.version, friendly_names(module)
        self.context = Context(
            self.lookups, Features(find), version, environment(None), Options(), names
        )
        self.passed: set[tuple[object, ...]] = set()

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
    v, words, anatomy = checker.context, instruction.words, instruction._anatomy
    if anatomy.problem:
        return None
    key: list[object] = [anatomy]
    for place in anatomy.ids:
        definition = v.definitions[words[place]]
        if definition is NOTHING:
            return None
        key.append(v.type_of(words[place]).id or ~words[place])
    signature = (*key, *map(words.__getitem__, anatomy.literals))
    has_passed = signature in checker.passed
    try:
        if not has_passed:
            check_operand_kinds(v, words)
        for check in selection_for(anatomy).checks:
            if not check.needs_module and not (has_passed and check.by == "types"):
                check.function(v, words)
    except Broken as finding:
        return finding.message if finding.rule.immediate else None
    checker.passed.add(signature)
    return None
