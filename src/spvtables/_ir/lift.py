"""Turns a `Program` back into a module."""

import sys
from array import array
from collections.abc import Iterator
from itertools import count
from typing import Any

from spvtables._binary.codec import decode
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.words.numbers import split_words, word_count
from spvtables._binary.words.strings import string_words
from spvtables._core.errors import EncodeError
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated import roles
from spvtables._generated.opcodes import OPNAMES
from spvtables._ir.declarations import NO_TYPE, NUMBERS, Type
from spvtables._ir.nodes import Node, Note
from spvtables._ir.places import with_marks
from spvtables._ir.program import GROUP_STATEMENTS, Program

# An instruction that needs no node, with the index at which it was read.
_Statement = tuple[int, int, list[Any]]

_LEADS = {opcode: row[1] for opcode, row in OPNAMES.items()}
_WITH_WIDE_LITERALS = NUMBERS | OP("Switch")
_LONGEST = 0xFFFF
# What every consumer must accept.
_HIGHEST_BOUND = 0x3FFFFF


def lift(program: Program, *, renumber: bool = False) -> Module:
    """Nodes keep their ids where no other has the same. With `renumber`, all are counted from 1.

    They are also counted anew if fresh ids would otherwise pass SPIR-V's limit.
    """
    body = with_marks(_globals_and_functions(program))
    groups = [node for node in program.groups if node.opcode == OP.DecorationGroup]
    nodes = [*program.imports, *program.preamble, *groups, *body]
    ids, bound = _ids_for(nodes, 1 if renumber else program.header.bound, renumber)
    # An import may come from another program, whose set of that name this one has too.
    imports = {each.operands[0]: ids[each] for each in program.imports}
    header = program.header.replace(bound=bound)
    words = array("I", header.words)
    for _, opcode, operands in _statements(program, nodes, ids):
        _write(words, opcode, _words_of(operands, ids))
    id_of = ids.get
    for node in body:
        opcode, operands = node.opcode, node.operands
        if opcode in _WITH_WIDE_LITERALS:
            operands = _with_split_literals(node)
        elif node.ext:
            operands = [imports[node.ext.imported.operands[0]], node.ext.number, *operands]
        lead = _LEADS[opcode]
        if lead:
            operands = (
                [node.type, node, *operands] if lead == TYPE_AND_RESULT else [node, *operands]
            )
        start = len(words)
        try:
            words.append(len(operands) + 1 << 16 | opcode)
            words.extend(map(id_of, operands, operands))
        except (TypeError, OverflowError):
            del words[start:]
            _write(words, opcode, _words_of(operands, ids))
    if header.byte_order != sys.byteorder:
        words.byteswap()
    return decode(words.tobytes(), max_size=sys.maxsize)


def _globals_and_functions(program: Program) -> list[Node]:
    nodes = _in_order_of_need(program.globals)
    for function in program.functions:
        nodes += (function, *function.parameters, *function.preamble)
        for block in function.blocks:
            nodes.append(block)
            nodes += block.instructions
        nodes += (function.end, *function.trailing)
    return nodes


def _in_order_of_need(declarations: list[Node]) -> list[Node]:
    """The same order, but that a declaration moves up to stand before its first user."""
    waiting = set(declarations)
    announced = set[Node]()
    ordered = []

    def needs(node: Node) -> Iterator[Node]:
        if node.opcode == OP.TypeForwardPointer:
            announced.add(node.operands[0])
            return
        noted = [each for note in node.decorations for each in note.inputs]
        for each in (node.type, *node.inputs, *noted):
            # Debug information may have referred ahead when it was read, and so may types.
            is_ahead = node.ext and each.ext and each.index > node.index >= 0
            if not is_ahead and not (each in announced and isinstance(node, Type)):
                yield each

    for root in declarations:
        path = [(root, needs(root))] if root in waiting else []
        waiting.discard(root)
        while path:
            needed = next((each for each in path[-1][1] if each in waiting), None)
            if needed:
                waiting.remove(needed)
                path.append((needed, needs(needed)))
            else:
                ordered.append(path.pop()[0])
    return ordered


def _ids_for(nodes: list[Node], bound: int, renumber: bool) -> tuple[dict[Any, int], int]:
    results = [node for node in nodes if _LEADS[node.opcode]]
    owners = {} if renumber else {node.id: node for node in reversed(results) if node.id}
    ids = dict(zip(owners.values(), owners, strict=True))
    bound = max(bound, max(owners, default=0) + 1)
    new = [node for node in results if node not in ids]
    ids.update(zip(new, count(bound)))
    if new and not renumber and bound + len(new) > _HIGHEST_BOUND:
        return _ids_for(nodes, 1, True)
    return ids, bound + len(new)


def _statements(program: Program, nodes: list[Node], ids: dict[Any, int]) -> list[_Statement]:
    """All that comes before the globals, by sections, and in each as it was read."""
    found: list[_Statement] = [
        *[(0, OP.Capability, [each]) for each in program.capabilities],
        *[(0, OP.Extension, [each]) for each in program.extensions],
        (0, OP.MemoryModel, [program.addressing_model, program.memory_model]),
    ]
    for node in (*program.imports, *program.entry_points, *program.preamble):
        found.append((0, node.opcode, [node] * _LEADS[node.opcode] + node.operands))
    started = {entry.function for entry in program.entry_points}
    started.update(each for node in program.preamble for each in node.inputs)  # type: ignore[misc]
    for function in program.functions:
        found += [_statement_of(mode, function) for mode in function.modes if function in started]
    grouped = set[tuple[Node, int | None, Node | None]]()
    for node in program.groups:
        if node.opcode in GROUP_STATEMENTS:
            found.append((node.index, node.opcode, _group_operands(node, ids, grouped)))
        else:
            found.append((node.index, node.opcode, [node]))
    for node in [node for node in nodes if node.names or node.decorations]:
        for text, member, position in node.names:
            if member is None:
                found.append((position, OP.Name, [node, text]))
            else:
                found.append((position, OP.MemberName, [node, member, text]))
        # A group may repeat a decoration, which is not allowed once it stands by itself.
        stated = {note.meaning for note in node.decorations if not note.group}
        for note in node.decorations:
            is_repeated = note.group and note.meaning in stated
            if not is_repeated and (node, note.member, note.group) not in grouped:
                found.append(_statement_of(note, node))
                stated.add(note.meaning)
    return sorted(found, key=lambda each: (roles.SECTIONS[each[1]], each[0] < 0, each[0]))


def _statement_of(note: Note, target: Node) -> _Statement:
    member = [] if note.member is None else [note.member]
    return note.index, note.opcode, [target, *member, note.kind, *note.operands]


def _group_operands(
    statement: Node, ids: dict[Any, int], grouped: set[tuple[Node, int | None, Node | None]]
) -> list[Any]:
    """Keeps the targets that are still there with all of the group's decorations."""
    group, *targets = statement.operands
    step = 1 + (statement.opcode == OP.GroupMemberDecorate)
    kept = [group]
    for at in range(0, len(targets), step):
        target, member = targets[at], targets[at + 1] if step == 2 else None
        applied = sum(note.group is group and note.member == member for note in target.decorations)
        if target in ids and applied >= len(group.decorations):
            kept += targets[at : at + step]
            grouped.add((target, member, group))
    return kept


def _with_split_literals(node: Node) -> list[Any]:
    type = node.operands[0].type if node.type is NO_TYPE else node.type
    size = word_count(type.number_type)
    return [
        word
        for each in node.operands
        for word in (split_words(each, size) if isinstance(each, int) else [each])
    ]


def _words_of(operands: list[Any], ids: dict[Any, int]) -> list[int]:
    words: list[int] = []
    for each in operands:
        if isinstance(each, str):
            words += string_words(each)
        else:
            assert not isinstance(each, Node) or each in ids, f"{each} is not in the program"
            words.append(ids.get(each, each))
    return words


def _write(words: "array[int]", opcode: int, operands: list[int]) -> None:
    if len(operands) >= _LONGEST:
        raise EncodeError(f"{OPNAMES[opcode][0]} would have more than {_LONGEST} words")
    words.append(len(operands) + 1 << 16 | opcode)
    words.extend(operands)
