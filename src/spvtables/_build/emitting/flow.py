"""What all of the Builder's structured control flow shares: blocks, edges and carried values."""

from typing import TypeVar

from spvtables._analysis.control.enclosing_block import (
    BOUNDARIES,
    first_unmarked,
    label_of,
    merge_of,
)
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._build.emitting.constructs import Cell, Construct, Edge, Loop
from spvtables._build.emitting.emitter import Emitter
from spvtables._build.emitting.python_jumps import check_ends_without_jump
from spvtables._build.emitting.undoing import append, assign, put
from spvtables._build.values import Scope, Value
from spvtables._core.errors import EditError
from spvtables._core.ids import Id
from spvtables._edit.blocks import split_before
from spvtables._edit.safety import make
from spvtables._ir.phis import Dominance, Phis

Kind = TypeVar("Kind", bound=Construct)

# In the graph of a construct, these stand for its start and for the block in which edges meet.
_START, _JOIN = -1, -2


def current_block(e: Emitter) -> Id:
    previous = e.cursor.previous()
    label = label_of(e.module, previous) if previous else None
    if label is None:
        raise EditError("no block is open here; start one with OpLabel")
    return label.result


def open_construct(e: Emitter, kind: type[Kind], name: str) -> Kind:
    """End the current block here, without a branch yet. What followed is in the merge block."""
    module, cursor = e.module, e.cursor
    e.splits.mend()
    last, was_at_end = cursor.enter_block(name), cursor.is_at_end
    following = first_unmarked(module._items.following(last))
    if following is None or following._number in BOUNDARIES:
        merge = module.insert_after(last, _label(module))
    else:
        merge = _split_after(module, last)
    construct = kind(e.note(merge), was_at_end, cursor.scope)
    enter(e, construct)
    return construct


def enter(e: Emitter, construct: Construct) -> None:
    e.cursor.move(e.module.previous(construct.merge), after=True)
    assign(e.module, e.cursor, "constructs", (*e.cursor.constructs, construct))


def start_branch(e: Emitter, construct: Construct, label: Id) -> None:
    check_ends_without_jump()
    loops = construct.outer.loops + isinstance(construct, Loop)
    assign(e.module, e.cursor, "scope", Scope(e.cursor, loops))
    e.OpLabel(result_id=label)


def end_branch(e: Emitter, construct: Construct, edges: list[Edge], target: Id) -> None:
    """The `with` block of a branch, a case or a loop's body is over."""
    if e.cursor.is_block_open():
        jump(e, construct, edges, target)
    assign(e.module, e.cursor.scope, "has_ended", True)
    assign(e.module, e.cursor, "scope", construct.outer)
    rewind(e, construct)


def add_edge(e: Emitter, construct: Construct, edges: list[Edge]) -> None:
    values = {cell: cell.current for cell in construct.at_start}
    append(e.module, edges, Edge(current_block(e), values))


def jump(e: Emitter, construct: Construct, edges: list[Edge], target: Id) -> None:
    # Even from a block that nothing reaches: wgpu mistakes a case that ends in OpUnreachable.
    add_edge(e, construct, edges)
    e.OpBranch(target)


def rewind(e: Emitter, construct: Construct) -> None:
    for cell, value in construct.at_start.items():
        assign(e.module, cell, "current", value)


def join(e: Emitter, construct: Construct, edges: list[Edge]) -> None:
    """At the start of the block that `edges` lead to, give each cell its one id."""
    if not (edges and construct.at_start):
        return
    sources: list[int] = [edge.source for edge in edges]
    graph = {_START: sources, **dict.fromkeys(sources, (_JOIN,)), _JOIN: ()}
    dominance = Dominance[int](graph, _START)
    for cell, first in construct.at_start.items():
        written: dict[int, Id] = {
            edge.source: edge.values[cell]
            for edge in edges
            if edge.values.get(cell, first) != first
        }
        phis = Phis(dominance, written, lambda: first, lambda _: e.module.new_id())  # noqa: B023
        assign(e.module, cell, "current", phis.at_start(_JOIN))
        for phi, incoming in phis.finish():
            e.OpPhi(cell.type, *(Id(id) for pair in incoming for id in pair), result_id=phi)


def close(e: Emitter, construct: Construct) -> None:
    module, cursor = e.module, e.cursor
    assign(module, cursor, "constructs", cursor.constructs[:-1])
    assign(module, cursor, "scope", construct.outer)
    cursor.move(construct.merge, after=True)
    e.effects += 1
    known = len(e.code)
    join(e, construct, construct.exits)
    phis = [phi for phi, _ in e.code[known:]]
    assign(module, construct, "ending", (construct.merge, *phis))
    assign(module, cursor, "closed", construct)
    if all(edge.source in e.notes.unreached for edge in construct.exits):
        e.notes.unreached.add(construct.merge.result, None)
    if construct.was_at_end and module[-1] is construct.ending[-1]:
        cursor.move(None, after=True)


def new_cell(e: Emitter, initial: Value) -> Cell:
    return Cell(Id(initial._info.id), initial.id, e.cursor.scope, len(e.cursor.constructs))


def read_cell(e: Emitter, cell: Cell) -> Value:
    cursor = e.cursor
    if cell.scope.has_ended or cell.scope.cursor is not cursor:
        raise EditError(
            "a carried value serves only in the `with` block that it was made in; "
            "make it before that block, or use a variable()"
        )
    for construct in cursor.constructs[cell.depth :]:
        if cell not in construct.at_start:
            if isinstance(construct, Loop):
                assign(e.module, cell, "current", _header_phi(e, construct, cell))
            put(e.module, construct.at_start, cell, cell.current)
    return e.value(cell.current)


def write_cell(e: Emitter, cell: Cell, value: Value) -> None:
    read_cell(e, cell)
    assign(e.module, cell, "current", value.id)


def extend_phi(e: Emitter, phi: Instruction, value: Id, block: Id) -> None:
    e.replace(phi, make(e.module, OP.Phi, (*phi.operands, value, block), phi.type, phi.result))


def _header_phi(e: Emitter, loop: Loop, cell: Cell) -> Id:
    """The body needs the id before it is known what the body writes."""
    header, effects = e.module.definition(loop.header), e.effects
    assert header is not None
    with e.at(e.cursor_at(header, after=True)):
        phi = e.OpPhi(cell.type, cell.current, loop.entered_from)
    e.effects = effects
    return phi.id


def _split_after(module: Module, last: Instruction) -> Instruction:
    first = module.next(last)
    assert first is not None
    merge = split_before(module, first)
    branch = module.previous(merge)
    assert branch is not None
    if merge_of(module, branch):
        # A loop's header cannot head anything else, nor can its continue target be a merge.
        own = module.insert_before(merge, _label(module))
        module.replace(branch, branch.replace(operands=(own.result,)))
        module.insert_before(merge, branch)
        merge = module.insert_before(branch, _label(module))
    else:
        module.remove(branch)
    return merge


def _label(module: Module) -> Instruction:
    return make(module, OP.Label, result_id=module.new_id())
