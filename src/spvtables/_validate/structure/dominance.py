"""A value is used only where its instruction is sure to have run."""

from itertools import compress
from operator import ne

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
    if not (v.is_well_nested and v.bodies.all):
        return
    snapshot, function_at = v.snapshot, v.bodies.function_at
    # A parameter stands in no block, so its function's id serves as its home.
    home_at = [
        block or function for block, function in zip(v.bodies.block_at, function_at, strict=True)
    ]
    home_of = dict(
        zip(snapshot.position, map(home_at.__getitem__, snapshot.position.values()), strict=True)
    )
    for body in v.bodies.all:
        home_of[body.id] = 0
        home_of.update({snapshot.words[index][1]: 0 for index in body.labels})
    used, users = snapshot.references
    homes = list(map(home_of.get, used))
    # Most uses are of a global, or within one block. Only the others are looked at.
    local_users = list(compress(users, homes))
    is_far = list(map(ne, filter(None, homes), map(home_at.__getitem__, local_users)))
    far = zip(compress(compress(used, homes), is_far), compress(local_users, is_far), strict=True)
    passed: set[tuple[int, int]] = set()
    for id, index in far:
        pair = home_of[id], home_at[index]
        if pair in passed or not pair[1]:
            continue
        if snapshot.words[index][0] & 0xFFFF != OP.Phi and _check_use(v, id, index):
            passed.add(pair)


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
