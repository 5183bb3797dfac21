"""Turns a valid module into a `Program`."""

from collections.abc import Callable
from typing import Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.operands.walker import OVERLOOKED
from spvtables._binary.tables.known import OP
from spvtables._binary.words.numbers import join_words
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import SpirvError
from spvtables._generated import roles
from spvtables._ir.declarations import NO_TYPE
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import Extended, Name, Node, Note
from spvtables._ir.places import without_marks
from spvtables._ir.program import CLASSES, GROUP_STATEMENTS, MODES, EntryPoint, Program

_GLOBALS = roles.SECTION_NAMES.index("globals")
_BEFORE_GLOBALS = frozenset(op for op, section in roles.SECTIONS.items() if section < _GLOBALS)


def lower(module: Module) -> Program:
    """The module must be valid, which the caller sees to. It is not changed."""
    snapshot = Snapshot.of(module)
    nodes = _nodes_of(snapshot)
    program = Program(snapshot.header)
    for index in snapshot.indices(*_BEFORE_GLOBALS):
        _read_preamble(program, nodes[index])
    for statement in program.groups:
        if statement.opcode in GROUP_STATEMENTS:
            _apply_group(statement)
    rest = without_marks([node for node in nodes if node.opcode not in _BEFORE_GLOBALS])
    starts = [at for at, node in enumerate(rest) if node.opcode in roles.BODY_STARTS]
    program.globals = rest[: starts[0]] if starts else rest
    for start, stop in zip(starts, [*starts[1:], len(rest)], strict=False):
        program.functions.append(_function_of(rest[start:stop]))
    return program


def _nodes_of(snapshot: Snapshot) -> list[Node]:
    rows = snapshot.words
    for anatomy, indices in snapshot.alike.items():
        if anatomy.problem not in (None, OVERLOOKED):
            raise SpirvError(f"instruction {indices[0]} is not understood: {anatomy.problem}")
    opcodes = [words[0] & 0xFFFF for words in rows]
    nodes = [CLASSES.get(opcode, Node)(opcode, NO_TYPE) for opcode in opcodes]
    by_id: dict[int, Any] = {}
    for id, index in snapshot.position.items():
        by_id[id] = node = nodes[index]
        node.id = id
    for index in snapshot.indices(OP.ExtInstImport):
        nodes[index].operands = [read_string(rows[index][2:])]
    try:
        for anatomy, indices in snapshot.alike.items():
            read = _reader_for(anatomy, by_id.__getitem__)
            has_type, sets = anatomy.has_type, dict[int, Extended]()
            for index in indices:
                node, words = nodes[index], rows[index]
                node.index, node.operands = index, read(words)
                if has_type:
                    node.type = by_id[words[1]]
                if anatomy.ext_set:
                    if words[3] not in sets:
                        sets[words[3]] = Extended.of(by_id[words[3]], words[4])
                    node.ext = ext = sets[words[3]]
                    node.name = ext.name
    except KeyError as missing:
        raise SpirvError(f"%{missing} is used, but never defined") from None
    # In the module's order, so that the order of users does not depend on what was cached.
    for node in nodes:
        for operand in node.operands:
            if isinstance(operand, Node):
                operand.users[node] = None
    return nodes


def _reader_for(anatomy: Anatomy, node_of: Callable[[int], Node]) -> Callable[[Words], list[Any]]:
    spans = anatomy.spans[2:] if anatomy.ext_set else anatomy.spans
    if all(slot.role == "id" for slot, _, _ in spans):
        first = spans[0][1] if spans else anatomy.understood
        return lambda words: list(map(node_of, words[first:]))
    readers: dict[str, Callable[[Words], Any]] = {
        "id": lambda words: node_of(words[0]),
        "string": read_string,
    }
    steps = [(readers.get(slot.role, join_words), start, end) for slot, start, end in spans]
    return lambda words: [read(words[start:end]) for read, start, end in steps]


def _read_preamble(program: Program, node: Node) -> None:
    opcode, operands = node.opcode, node.operands
    if isinstance(node, Note):
        target, *rest = operands
        if opcode in roles.MEMBER_DECORATIONS:
            node.member = rest.pop(0)
        node.kind = rest.pop(0)
        node.set_operands(rest)
        if opcode in MODES:
            target.modes.append(node)
        else:
            target.decorations += (node,)
    elif opcode in (OP.Name, OP.MemberName):
        member = operands[1] if opcode == OP.MemberName else None
        operands[0].names += (Name(operands[-1], member, node.index),)
        node.erase()
    elif isinstance(node, EntryPoint):
        program.entry_points.append(node)
    elif opcode == OP.Capability:
        program.capabilities.append(operands[0])
    elif opcode == OP.Extension:
        program.extensions.append(operands[0])
    elif opcode == OP.ExtInstImport:
        program.imports.append(node)
    elif opcode == OP.MemoryModel:
        program.addressing_model, program.memory_model = operands
    elif opcode == OP.DecorationGroup or opcode in GROUP_STATEMENTS:
        program.groups.append(node)
    else:
        program.preamble.append(node)


def _apply_group(statement: Node) -> None:
    group, *targets = statement.operands
    for each in statement.inputs:
        each.users.pop(statement, None)
    of_members = statement.opcode == OP.GroupMemberDecorate
    for at in range(0, len(targets), 1 + of_members):
        for note in group.decorations:
            member = targets[at + 1] if of_members else None
            opcode = _MEMBER_FORMS[note.opcode] if of_members else note.opcode
            applied = Note(opcode, NO_TYPE, note.operands, note.kind, member)
            applied.group = group
            targets[at].decorations += (applied,)


_MEMBER_FORMS = {
    OP.Decorate: OP.MemberDecorate,
    OP.DecorateString: OP.MemberDecorateString,
    OP.DecorateId: OP.MemberDecorateIdEXT,
}


def _function_of(nodes: list[Node]) -> Function:
    function = nodes[0]
    assert isinstance(function, Function)
    end = len(nodes) - 1
    while end and nodes[end].opcode not in roles.BODY_ENDS:
        end -= 1
    function.end, function.trailing = nodes[end], nodes[end + 1 :]
    blocks: list[Block] = []
    block = last = None
    for node in nodes[1:end]:
        if isinstance(node, Block):
            blocks.append(block := node)
            block.function, last = function, None
        elif block is None:
            is_parameter = node.opcode == OP.FunctionParameter
            (function.parameters if is_parameter else function.preamble).append(node)
        elif last is None:
            node.block = block
            last = block.first = block.last = node
        elif last.opcode in roles.TERMINATORS:
            block.insert(node, block.merge or last)  # Debug information between two blocks.
        else:
            node.block, node.previous = block, last
            last.next = block.last = node
            last = node
    function.blocks = blocks
    return function
