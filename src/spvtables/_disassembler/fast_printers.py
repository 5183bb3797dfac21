"""Specialised printers for the common instructions whose layout the first word does not fix.

They work like the generated ones. Where one cannot tell what to print, it yields an empty line or
raises LookupError, and the general path takes over. They outlast a module, so they reach it through
`ink` for each line, and carry nothing from one line to the next.
"""

# ruff: noqa: B905

from __future__ import annotations

from spvtables._binary.tables.sets import find_set
from spvtables._binary.words.numbers import word_count
from spvtables._binary.words.strings import string_end, whole_string
from spvtables._disassembler.number_text import number_text
from spvtables._generated import opcodes
from spvtables._generated.choices import BUILT_IN, LINKAGE_ATTRIBUTES

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._disassembler.ink import Ink
    from spvtables._generated.printers import Lines, Words

    FastPrinter = Callable[[Words, int, str, Ink], Lines]


def _only_string(words: Words, count: int, op: str, ink: Ink) -> Lines:
    for string in ink.strings(words, count):
        yield f"{op} {string}"


def _string(words: Words, count: int, op: str, ink: Ink) -> Lines:
    for result, string in zip(words, ink.strings(words, count - 1)):
        yield f"{ink.start}{ink.results[result].rjust(ink.width)}{op} {string}"


def _source(words: Words, count: int, op: str, ink: Ink) -> Lines:
    languages, texts = ink.enumerants("SourceLanguage:"), ink.strings(words, count - 3)
    for language, version, file, text in zip(words, words, words, texts):
        yield f"{op} {languages[language]} {ink.numbers[version]} {ink.ids[file]} {text}"


def _import(words: Words, count: int, op: str, ink: Ink) -> Lines:
    for result, *name in zip(*[words] * count):
        line = f"{ink.start}{ink.results[result].rjust(ink.width)}{op} {ink.string(name)}"
        yield line if find_set(whole_string(name)) else ""


def _entry_point(words: Words, count: int, op: str, ink: Ink) -> Lines:
    ids, models = ink.ids, ink.enumerants("ExecutionModel:")
    for operands in zip(*[words] * count):
        end = string_end(operands, 2)
        line = f"{op} {models[operands[0]]} {ids[operands[1]]} {ink.string(operands[2:end])}"
        yield " ".join([line, *[f"{ids[id]}" for id in operands[end:]]])


def _name(words: Words, count: int, op: str, ink: Ink) -> Lines:
    ids = ink.ids
    for target, name in zip(words, ink.strings(words, count - 1)):
        yield f"{op} {ids[target]} {name}"


def _member_name(words: Words, count: int, op: str, ink: Ink) -> Lines:
    ids, numbers = ink.ids, ink.numbers
    for target, member, name in zip(words, words, ink.strings(words, count - 2)):
        yield f"{op} {ids[target]} {numbers[member]} {name}"


def _decorate(words: Words, count: int, op: str, ink: Ink) -> Lines:
    ids, numbers, decorations = ink.ids, ink.numbers, ink.enumerants("Decoration:n")
    built_in, built_ins, known = _built_in(ink), ink.enumerants("BuiltIn:"), numbers.get
    for target, decoration, value in zip(words, words, words):
        if decoration == BUILT_IN:
            yield f"{op} {ids[target]} {built_in} {built_ins[value]}"
        else:
            yield f"{op} {ids[target]} {decorations[decoration]} {known(value) or numbers[value]}"


def _member_decorate(words: Words, count: int, op: str, ink: Ink) -> Lines:
    ids, numbers, decorations = ink.ids, ink.numbers, ink.enumerants("Decoration:n")
    built_in, built_ins, known = _built_in(ink), ink.enumerants("BuiltIn:"), numbers.get
    for target, member, decoration, value in zip(words, words, words, words):
        place = known(member) or numbers[member]
        if decoration == BUILT_IN:
            yield f"{op} {ids[target]} {place} {built_in} {built_ins[value]}"
        else:
            number = known(value) or numbers[value]
            yield f"{op} {ids[target]} {place} {decorations[decoration]} {number}"


def _decorate_id(words: Words, count: int, op: str, ink: Ink) -> Lines:
    for target, decoration, id in zip(words, words, words):
        yield f"{op} {ink.ids[target]} {ink.enumerants('Decoration:i')[decoration]} {ink.ids[id]}"


def _decorate_string(words: Words, count: int, op: str, ink: Ink) -> Lines:
    decorations = ink.enumerants("Decoration:s")
    for target, decoration, text in zip(words, words, ink.strings(words, count - 2)):
        yield f"{op} {ink.ids[target]} {decorations[decoration]} {text}"


def _built_in(ink: Ink) -> str:
    return f"BuiltIn{ink.brushes['enum'][1]}"


def _linkage(words: Words, count: int, op: str, ink: Ink) -> Lines:
    decoration, kinds = f"LinkageAttributes{ink.brushes['enum'][1]}", ink.enumerants("LinkageType:")
    for operands in zip(*[words] * count):
        if operands[1] == LINKAGE_ATTRIBUTES:
            target, name = ink.ids[operands[0]], ink.string(operands[2:-1])
            yield f"{op} {target} {decoration} {name} {kinds[operands[-1]]}"
        else:
            yield ""


def _constant(words: Words, count: int, op: str, ink: Ink) -> Lines:
    start, results, width, ids = ink.start, ink.results, ink.width, ink.ids
    before, after = ink.brushes["number"]
    for operands in zip(*[words] * count):
        result_type, result = operands[0], operands[1]
        text = ink.outline.literals.get(result)
        if text is None:
            number_type = ink.outline.context_of(result)
            if isinstance(number_type, tuple) and 0 < word_count(number_type) == count - 2:
                text = number_text(operands[2:], number_type)
        line = f"{start}{results[result].rjust(width)}{op} {ids[result_type]} {before}{text}{after}"
        yield line if text else ""


def _extended(words: Words, count: int, op: str, ink: Ink) -> Lines:
    start, results, width, ids = ink.start, ink.results, ink.width, ink.ids
    before, after = ink.brushes["extended"]
    for result_type, result, set_id, number, *arguments in zip(*[words] * count):
        # What a set and a number mean at one place, they mean at every later one.
        call = ink.outline.calls.get((set_id, number, count))
        if call is None:
            imported = ink.outline.context_of(result)
            ext_set = find_set(imported) if isinstance(imported, str) else None
            name = ext_set and ext_set.name_for_ids(number, count - 4)
            if not (ext_set and name):
                yield ""
                continue
            call = f"{ids[set_id]} {before}{number if ext_set.by_number else name}{after}"
            ink.outline.calls[set_id, number, count] = call
        line = f"{start}{results[result].rjust(width)}{op} {ids[result_type]} {call}"
        yield " ".join([line, *[f"{ids[id]}" for id in arguments]])


# By first word. A generated printer covers only parameters that are numbers.
PREFERRED_PRINTERS: dict[int, FastPrinter] = {
    4 << 16 | opcodes.OpDecorate: _decorate,
    5 << 16 | opcodes.OpMemberDecorate: _member_decorate,
    4 << 16 | opcodes.OpDecorateId: _decorate_id,
}
# By opcode, with the least `count` from which each takes over from the generated printers.
# They find an instruction by its result, and so serve only modules that define no id twice.
FAST_PRINTERS: dict[int, tuple[FastPrinter, int]] = {
    opcodes.OpExtension: (_only_string, 1),
    opcodes.OpSourceExtension: (_only_string, 1),
    opcodes.OpModuleProcessed: (_only_string, 1),
    opcodes.OpSource: (_source, 4),
    opcodes.OpString: (_string, 2),
    opcodes.OpExtInstImport: (_import, 2),
    opcodes.OpEntryPoint: (_entry_point, 3),
    opcodes.OpName: (_name, 2),
    opcodes.OpMemberName: (_member_name, 3),
    opcodes.OpDecorate: (_linkage, 4),
    opcodes.OpDecorateString: (_decorate_string, 3),
    opcodes.OpConstant: (_constant, 3),
    opcodes.OpSpecConstant: (_constant, 3),
    opcodes.OpExtInst: (_extended, 4),
}
