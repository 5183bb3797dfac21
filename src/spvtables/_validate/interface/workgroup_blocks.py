"""Workgroup variables that are Blocks, and so views of one piece of memory."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._validate.interface._variables import data_type, listed
from spvtables._validate.interface._wording import entry_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

WORKGROUP = Rule(
    "workgroup-blocks",
    "Workgroup variables that are Blocks all share one piece of memory. So if one of an entry "
    "point's is a Block, all are, and if there are several, each is decorated with Aliased. "
    "In a shader, an untyped Workgroup variable is always a Block.",
    immediate=False,
)


@checks_module
def _workgroup_blocks(v: Validation) -> None:
    for entry in v.entries:
        blocks: list[int] = []
        others: list[int] = []
        for variable, storage in listed(v, entry).items():
            if storage == STORAGE.Workgroup:
                is_block = _check_variable(v, entry, variable)
                # spirv-val lets an untyped variable stand beside any other.
                if v.opcode_of(variable) == OP.Variable:
                    (blocks if is_block else others).append(variable)
        if blocks and v.has(CAPABILITY.WorkgroupMemoryExplicitLayoutKHR):
            _check_together(v, entry, blocks, others)


def _check_variable(v: Validation, entry: Entry, variable: int) -> bool:
    """Says whether it is a Block."""
    type = data_type(v, variable)
    if type.is_struct and v.annotations.has(type.id, DECORATION.Block):
        needed = (CAPABILITY.WorkgroupMemoryExplicitLayoutKHR,)
        if not v.can_skip(*needed):
            subject = f"the Workgroup block {v.name(variable)}"
            v.require(subject, needed, on=v.definitions[entry.function])
        return True
    if v.opcode_of(variable) == OP.UntypedVariableKHR and v.has(CAPABILITY.Shader):
        message = (
            f"the untyped Workgroup variable {v.name(variable)} holds {v.describe(type)}, "
            "but must hold a struct that is decorated with Block"
        )
        v.report(WORKGROUP, message, v.definitions[variable])
    return False


def _check_together(v: Validation, entry: Entry, blocks: list[int], others: list[int]) -> None:
    function = v.definitions[entry.function]
    unmarked = [id for id in blocks if not v.annotations.has(id, DECORATION.Aliased)]
    if others:
        message = (
            f"{entry_name(entry)} has the Workgroup block {v.name(blocks[0])}, "
            f"so {v.name(others[0])} must be a Block too"
        )
        v.report(WORKGROUP, message, function, related=(blocks[0], others[0]))
    elif unmarked and len(blocks) > 1:
        message = (
            f"{entry_name(entry)} has {len(blocks)} Workgroup blocks, "
            f"so {v.name(unmarked[0])} must be decorated with Aliased"
        )
        v.report(WORKGROUP, message, function, related=(unmarked[0],))
