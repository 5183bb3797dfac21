"""A value is used only where its instruction is sure to have run."""

from itertools import compress, count
from operator import ge

from spvtables._binary.tables.known import OP
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

DOMINANCE = Rule(
    "dominance",
    "A value may be used only in its own function, and only where every path from the function's "
    "start has passed its instruction. Where paths join, an OpPhi chooses among their values.",
)


@checks_module
def _definitions_dominate_uses(v: Validation) -> None:
    if not v.bodies.all:
        return
    uses, words = v.snapshot.uses, v.snapshot.words
    # Nearly every use lies between its definition and the end of what that plainly dominates.
    users, definers = uses.users, uses.definers
    block_at, passed = v.bodies.block_at, set()
    for number in compress(count(), map(ge, users, map(_plain_reach(v).__getitem__, definers))):
        index = users[number]
        pair = block_at[definers[number]], block_at[index]
        if pair in passed or not pair[1] or words[index][0] & 0xFFFF == OP.Phi:
            continue
        if _check_use(v, uses.id_at(number), index) and pair[0]:
            passed.add(pair)


def _plain_reach(v: Validation) -> list[int]:
    """For a definition's index, the end of its block; in the first block, that of its function."""
    everywhere = len(v.snapshot.words)
    reach = [everywhere] * (everywhere + 1)
    for body in v.bodies.all:
        reach[body.start + 1 : body.stop] = [body.stop] * (body.stop - body.start - 1)
        for block in body.blocks[1:]:
            reach[block.start : block.stop] = [block.stop] * len(block)
        for label in body.labels:
            reach[label] = everywhere
    return reach


def _check_use(v: Validation, id: int, index: int) -> bool:
    block = v.bodies.block_at[index]
    fault = why_unavailable(v, id, block)
    if fault and index not in v.unsound:
        words = v.snapshot.words[index]
        at = next(place for place in v.anatomy(words).ids if words[place] == id)
        message = f"{v.operand(words, at)} {v.name(id)} {fault}"
        is_parameter = v.opcode_of(id) == OP.FunctionParameter
        if is_parameter or _is_run(v, block):
            v.report(DOMINANCE, message, index, at=at)
        else:
            v.warn(DOMINANCE, message, on=index, at=at)
    return not fault


def why_unavailable(v: Validation, id: int, block: int) -> str | None:
    """None if the value is sure to be there at the end of `block`, or that is never run."""
    position, bodies = v.snapshot.position, v.bodies
    function, home = bodies.function_at[position[id]], bodies.block_at[position[id]]
    if not function or function == id or home == block:
        return None
    if function != bodies.function_at[position[block]]:
        return f"belongs to the function {v.name(function)}"
    dominators = v.flows.of(bodies.by_id[function]).dominators
    if not home or block not in dominators.immediate or dominators.dominates(home, block):
        return None
    return f"is made in the block {v.name(home)}, which not every path to {v.name(block)} passes"


def _is_run(v: Validation, block: int) -> bool:
    function = v.bodies.function_at[v.snapshot.position[block]]
    return block in v.flows.of(v.bodies.by_id[function]).dominators.immediate
