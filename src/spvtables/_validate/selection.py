"""The checks that apply to an instruction, in the order in which they run."""

from spvtables._binary.operands.anatomy import Anatomy
from spvtables._binary.tables.spellings import name_of
from spvtables._validate import computations
from spvtables._validate.registry import COVERED, INSTRUCTION_CHECKS, load_checks


class Selection:
    """`unchecked` is the instruction's name if it has no rule beyond the grammar."""

    __slots__ = ("checks", "functions", "unchecked")

    def __init__(self, anatomy: Anatomy) -> None:
        load_checks()
        opcode, ext_set = anatomy.opcode, anatomy.ext_set
        self.checks = (*computations.checks_for(opcode), *INSTRUCTION_CHECKS.get(opcode, ()))
        self.unchecked = None if self.checks or opcode in COVERED else name_of("Op", opcode)
        # A non-semantic set that has no grammar cannot change what a module does.
        if ext_set and ext_set.module:
            own = computations.ext_checks_for(ext_set.module, anatomy.ext_number)
            self.checks += own
            self.unchecked = None if own else name_of(ext_set.table, anatomy.ext_number)
        elif ext_set:
            self.unchecked = None
        self.checks = tuple(each for each in self.checks if not each.only or each.only(anatomy))
        self.functions = tuple(check.function for check in self.checks)


def selection_for(anatomy: Anatomy) -> Selection:
    if Selection not in anatomy.notes:
        anatomy.notes[Selection] = Selection(anatomy)
    found: Selection = anatomy.notes[Selection]
    return found
