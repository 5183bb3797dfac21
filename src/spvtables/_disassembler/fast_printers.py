"""Specialised printers for the common instructions whose layout the first word does not fix.

They work like the generated ones. Where one cannot tell what to print, it yields an empty line or
raises LookupError, and the general path takes over.
"""

# ruff: noqa: B905

from __future__ import annotations

from spvtables._binary.numbers import word_count
from spvtables._binary.sets import find_set
from spvtables._binary.strings import string_end, whole_string
from spvtables._disassembler.number_text import number_text
from spvtables._generated import opcodes
from spvtables._generated.choices import BUILT_IN, LINKAGE_ATTRIBUTES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._disassembler.ink import Ink
    from spvtables._disassembler.outline import Outline
    from spvtables._generated.printers import Lines, Words

    FastPrinter = Callable[[Words, int, str, Outline, Ink], Lines]


def _only_string(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for string in zip(*[words] * count):
        yield f"{op} {ink.string(string)}"


def _string(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for result, *string in zip(*[words] * count):
        yield f"{ink.start}{ink.results[result].rjust(ink.width)}{op} {ink.string(string)}"


def _import(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for result, *name in zip(*[words] * count):
        line = f"{ink.start}{ink.results[result].rjust(ink.width)}{op} {ink.string(name)}"
        yield line if find_set(whole_string(name)) else ""


def _entry_point(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for operands in zip(*[words] * count):
        model, function = ink.enumerants("ExecutionModel:")[operands[0]], ink.ids[operands[1]]
        end = string_end(operands, 2)
        interface = [f"{ink.ids[id]}" for id in operands[end:]]
        yield " ".join([f"{op} {model} {function} {ink.string(operands[2:end])}", *interface])


def _name(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for operands in zip(*[words] * count):
        yield f"{op} {ink.ids[operands[0]]} {ink.string(operands[1:])}"


def _member_name(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    for operands in zip(*[words] * count):
        yield f"{op} {ink.ids[operands[0]]} {ink.numbers[operands[1]]} {ink.string(operands[2:])}"


def _decorate(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    ids, numbers, decorations = ink.ids, ink.numbers, ink.enumerants("Decoration:n")
    for target, decoration, value in zip(words, words, words):
        if decoration == BUILT_IN:
            yield f"{op} {ids[target]} {_built_in(value, ink)}"
        else:
            yield f"{op} {ids[target]} {decorations[decoration]} {numbers[value]}"


def _member_decorate(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    ids, numbers, decorations = ink.ids, ink.numbers, ink.enumerants("Decoration:n")
    for target, member, decoration, value in zip(words, words, words, words):
        if decoration == BUILT_IN:
            yield f"{op} {ids[target]} {numbers[member]} {_built_in(value, ink)}"
        else:
            yield f"{op} {ids[target]} {numbers[member]} {decorations[decoration]} {numbers[value]}"


def _built_in(value: int, ink: Ink) -> str:
    return f"BuiltIn{ink.brushes['enum'][1]} {ink.enumerants('BuiltIn:')[value]}"


def _linkage(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    decoration, kinds = f"LinkageAttributes{ink.brushes['enum'][1]}", ink.enumerants("LinkageType:")
    for operands in zip(*[words] * count):
        if operands[1] == LINKAGE_ATTRIBUTES:
            target, name = ink.ids[operands[0]], ink.string(operands[2:-1])
            yield f"{op} {target} {decoration} {name} {kinds[operands[-1]]}"
        else:
            yield ""


def _constant(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    start, results, width, ids = ink.start, ink.results, ink.width, ink.ids
    before, after = ink.brushes["number"]
    for operands in zip(*[words] * count):
        result_type, result = operands[0], operands[1]
        text = outline.literals.get(result)
        if text is None:
            number_type = outline.context(outline.definitions[result])
            if isinstance(number_type, tuple) and 0 < word_count(number_type) == count - 2:
                text = number_text(operands[2:], number_type)
        line = f"{start}{results[result].rjust(width)}{op} {ids[result_type]} {before}{text}{after}"
        yield line if text else ""


def _extended(words: Words, count: int, op: str, outline: Outline, ink: Ink) -> Lines:
    start, results, width, ids = ink.start, ink.results, ink.width, ink.ids
    before, after = ink.brushes["extended"]
    # What a set and a number mean at one place, they mean at every later one.
    calls: dict[tuple[int, ...], str] = {}
    for operands in zip(*[words] * count):
        result_type, result, call = operands[0], operands[1], operands[2:4]
        if call not in calls:
            imported = outline.context(outline.definitions[result])
            ext_set = find_set(imported) if isinstance(imported, str) else None
            name = ext_set and ext_set.name_for_ids(call[1], count - 4)
            if not (ext_set and name):
                yield ""
                continue
            calls[call] = f"{ids[call[0]]} {before}{call[1] if ext_set.by_number else name}{after}"
        line = f"{start}{results[result].rjust(width)}{op} {ids[result_type]} {calls[call]}"
        yield " ".join([line, *[f"{ids[id]}" for id in operands[4:]]])


# By first word. A generated printer covers only one kind of parameter, and these cover BuiltIn too.
PREFERRED_PRINTERS: dict[int, FastPrinter] = {
    4 << 16 | opcodes.OpDecorate: _decorate,
    5 << 16 | opcodes.OpMemberDecorate: _member_decorate,
}
# By opcode, for the lengths that have no generated printer. They find an instruction by its result,
# and so serve only modules that define no id twice.
FAST_PRINTERS: dict[int, FastPrinter] = {
    opcodes.OpExtension: _only_string,
    opcodes.OpSourceExtension: _only_string,
    opcodes.OpString: _string,
    opcodes.OpExtInstImport: _import,
    opcodes.OpEntryPoint: _entry_point,
    opcodes.OpName: _name,
    opcodes.OpMemberName: _member_name,
    opcodes.OpDecorate: _linkage,
    opcodes.OpConstant: _constant,
    opcodes.OpSpecConstant: _constant,
    opcodes.OpExtInst: _extended,
}
