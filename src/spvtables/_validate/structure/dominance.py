"""A value is used only where its instruction is sure to have run."""

from itertools import compress, count, pairwise
from operator import ge

from spvtables._analysis.uses import gather
from spvtables._binary.known import OP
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
    users, definers = uses.users[: uses.types_from], uses.definers[: uses.types_from]
    block_at, passed = v.bodies.block_at, set()
    for number in compress(count(), map(ge, users, gather(_plain_reach(v), definers))):
        index = users[number]
        pair = block_at[definers[number]], block_at[index]
        if pair in passed or not pair[1] or words[index][0] & 0xFFFF == OP.Phi:
            continue
        if _check_use(v, uses.ids[number], index) and pair[0]:
            passed.add(pair)


def _plain_reach(v: Validation) -> list[int]:
    """For a definition's index, the end of its block; in the first block, that of its function."""
    everywhere = len(v.snapshot.words)
    reach = [everywhere] * (everywhere + 1)
    for body in v.bodies.all:
        reach[body.start + 1 : body.stop] = [body.stop] * (body.stop - body.start - 1)
        for start, stop in pairwise([*body.labels[1:], body.stop]):
            reach[start + 1 : stop] = [stop] * (stop - start - 1)
        for label in body.labels:
            reach[label] = everywhere
    return reach


def _check_use(v: Validation, id: int, index: int) -> bool:
    defined_at, bodies = v.snapshot.position[id], v.bodies
    function, block = bodies.function_at[defined_at], bodies.block_at[defined_at]
    if function != bodies.function_at[index]:
        fault = f"belongs to the function {v.name(function)}"
    elif is_available(v, id, bodies.block_at[index]):
        return True
    else:
        fault = f"is made in the block {v.name(block)}, which not every path to here goes through"
    words = v.snapshot.words[index]
    if index not in v.unsound:
        at = next(place for place in v.anatomy(words).ids if words[place] == id)
        v.report(DOMINANCE, f"{v.operand(words, at)} {v.name(id)} {fault}", index, at=at)
    return False


def is_available(v: Validation, id: int, block: int) -> bool:
    """Whether the value's block dominates `block`. Anything goes in a block that is never run."""
    home = v.bodies.block_at[v.snapshot.position[id]]
    if not home or not block or home == block:
        return True
    function = v.bodies.function_at[v.snapshot.position[block]]
    dominators = v.flows.of(v.bodies.by_id[function]).dominators
    return block not in dominators.immediate or dominators.dominates(home, block)
