"""Turns a selection whose arms do next to nothing into OpSelect, or into nothing at all."""

from spvtables._analysis.values.semantics import traits_of
from spvtables._binary.tables.known import OP, KnownBits
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Node
from spvtables._ir.surgery import branch, incoming, join_successor
from spvtables._optimize.blocks import is_named_by_merge
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated

_DONT_FLATTEN = KnownBits("SelectionControl").DontFlatten
# How many instructions may come to run although their arm is not taken.
_MOST_HOISTED = 4
_SELECT_OF_COMPOSITES = (1, 4)


def flatten_selections(function: Function, context: Context) -> bool:
    gone: set[Block] = set()
    changed = False
    # By their merge blocks, so that inner selections come first.
    for end in function.control.order:
        merge = next((user for user in end.users if user.opcode == OP.SelectionMerge), None)
        header = merge.block if merge else None
        if header and (arms := _arms_of(header, end, context)) is not None:
            _flatten(header, arms, end, context)
            gone.update(arms)
            changed = True
            if not is_named_by_merge(end):
                gone.add(join_successor(header))
    if gone:
        function.blocks = [block for block in function.blocks if block not in gone]
    return changed


def _arms_of(header: Block, end: Block, context: Context) -> list[Block] | None:
    """The blocks between the two, if the selection can be flattened."""
    arms = [each for each in header.successors if each is not end]
    for arm in arms:
        is_plain = arm.terminator.operands == [end] and not arm.merge
        if not is_plain or len(arm.predecessors) > 1 or is_named_by_merge(arm):
            return None
    if not {header, *arms}.issuperset(end.predecessors):
        return None
    code = [node for arm in arms for node in arm.instructions[:-1]]
    phis = end.phis
    if not code and not phis:
        return arms
    assert header.merge is not None
    if header.terminator.opcode == OP.Switch or header.merge.operands[1] & _DONT_FLATTEN:
        return None
    if len(code) > _MOST_HOISTED or not all(map(_can_always_run, code)):
        return None
    return arms if all(_can_select(phi, context) for phi in phis) else None


def _can_always_run(node: Node) -> bool:
    traits = traits_of(node.name)
    return traits.pure and not traits.partial and is_undecorated(node)


def _can_select(phi: Node, context: Context) -> bool:
    type = phi.type
    if not context.can_compute_with(type) or type.is_cooperative_matrix:
        return False
    if type.is_scalar or (type.is_vector and type.opcode == OP.TypeVector):
        return True
    return context.program.header.version >= _SELECT_OF_COMPOSITES and not type.is_pointer


def _flatten(header: Block, arms: list[Block], end: Block, context: Context) -> None:
    merge, program = header.merge, context.program
    assert merge is not None
    for arm in arms:
        for node in arm.instructions[:-1]:
            header.insert(node, merge)
    condition, *targets = header.terminator.operands[:3]
    conditions = {1: condition}
    for phi in end.phis:
        values = {block: value for value, block in incoming(phi)}
        is_old = program.header.version < _SELECT_OF_COMPOSITES
        count = (phi.type.count or 1) if is_old else 1
        if count not in conditions:
            type = program.type(OP.TypeVector, condition.type, count)
            splat = Node(OP.CompositeConstruct, type, [condition] * count)
            conditions[count] = merge.insert_before(splat)
        chosen = [values[header if target is end else target] for target in targets]
        phi.become(OP.Select, [conditions[count], *chosen])
        header.insert(phi, merge).place = merge.place
    merge.erase()
    branch(header, end)
    for arm in arms:
        arm.terminator.erase()
