"""Friendly names for ids, as the reference chooses them. An id keeps the first that it gets."""

from __future__ import annotations

from struct import pack

from spvtables._binary.context import lead_of
from spvtables._binary.layouts import BUILT_IN
from spvtables._binary.numbers import NumberType, word_count
from spvtables._binary.walker import is_malformed
from spvtables._core.limits import MAX_FRIENDLY_NAME
from spvtables._disassembler.number_text import number_text
from spvtables._generated import opcodes
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.instructions import INSTRUCTIONS
from spvtables._generated.roles import BUILT_IN_NAMES, FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from spvtables._disassembler.outline import Outline

# Each byte that an id cannot hold becomes "_", so a two-byte character becomes two.
_SANITISED = bytes(byte if bytes([byte]).isalnum() else ord("_") for byte in range(256))
_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long"}
_FLOATS = {16: "half", 32: "float", 64: "double"}


def _string(words: Sequence[int]) -> str:
    return pack(f"<{len(words)}I", *words).partition(b"\0")[0].translate(_SANITISED).decode()


def _integer_type(width: int, signed: int) -> str:
    if width in _INTEGERS:
        return _INTEGERS[width] if signed else f"u{_INTEGERS[width]}"
    return f"{'i' if signed else 'u'}{width}"


def _float_type(width: int, *encoding: int) -> str:
    if encoding and encoding[0] in FLOAT_ENCODINGS:
        return FLOAT_ENCODINGS[encoding[0]][0]
    return _FLOATS.get(width, f"fp{width}")


def _enumerant(value: int, kind: str = "StorageClass") -> str:
    # The reference calls an unknown value a storage class, whatever its kind.
    return ENUMERANTS[kind][value][0] if value in ENUMERANTS[kind] else f"StorageClass{value}"


# From an instruction's words, and a way to name other ids, to the name that it suggests.
_RULES: dict[str, Callable[[Sequence[int], Callable[[int], str]], str]] = {
    "OpName": lambda w, name: _string(w[2:]) or "_",
    "OpTypeVoid": lambda w, name: "void",
    "OpTypeBool": lambda w, name: "bool",
    "OpTypeInt": lambda w, name: _integer_type(w[2], w[3]),
    "OpTypeFloat": lambda w, name: _float_type(w[2], *w[3:]),
    "OpTypeVector": lambda w, name: f"v{w[3]}{name(w[2])}",
    "OpTypeMatrix": lambda w, name: f"mat{w[3]}{name(w[2])}",
    "OpTypeArray": lambda w, name: f"_arr_{name(w[2])}_{name(w[3])}",
    "OpTypeRuntimeArray": lambda w, name: f"_runtimearr_{name(w[2])}",
    "OpTypeNodePayloadArrayAMDX": lambda w, name: f"_payloadarr_{name(w[2])}",
    "OpTypePointer": lambda w, name: f"_ptr_{_enumerant(w[2])}_{name(w[3])}",
    "OpTypeUntypedPointerKHR": lambda w, name: f"_ptr_{_enumerant(w[2])}",
    "OpTypeStruct": lambda w, name: f"_struct_{w[1]}",
    "OpTypeOpaque": lambda w, name: f"Opaque_{_string(w[2:]) or '_'}",
    "OpTypePipe": lambda w, name: f"Pipe{_enumerant(w[2], 'AccessQualifier')}",
    "OpTypeEvent": lambda w, name: "Event",
    "OpTypeDeviceEvent": lambda w, name: "DeviceEvent",
    "OpTypeReserveId": lambda w, name: "ReserveId",
    "OpTypeQueue": lambda w, name: "Queue",
    "OpTypePipeStorage": lambda w, name: "PipeStorage",
    "OpTypeNamedBarrier": lambda w, name: "NamedBarrier",
    "OpConstantTrue": lambda w, name: "true",
    "OpConstantFalse": lambda w, name: "false",
}
_RULE_OF = {opcode: _RULES[row[0]] for opcode, row in INSTRUCTIONS.items() if row[0] in _RULES}
_ANNOTATIONS = (opcodes.OpName, opcodes.OpDecorate)
NAMING_OPCODES = {*_RULE_OF, opcodes.OpConstant, opcodes.OpDecorate}


def choose_names(outline: Outline, *, skip_malformed: bool) -> dict[int, str]:
    """The name of every id that has one besides its number."""
    namer = _Namer(outline, skip_malformed)
    namer.visit(outline.marked)
    if namer.met_number:
        # A name such as "7" competes with the id 7, so now every result's turn matters.
        namer = _Namer(outline, skip_malformed)
        namer.visit(outline.starts)
    return namer.names


class _Namer:
    def __init__(self, outline: Outline, skip_malformed: bool) -> None:
        self._outline = outline
        self._skip_malformed = skip_malformed
        self.names: dict[int, str] = {}
        self.met_number = False
        self._number_types: dict[int, NumberType] = {}
        # For each name in use, the suffix to try next: equal names take linear time.
        self._suffixes: dict[str, int] = {}

    def visit(self, starts: Iterable[int]) -> None:
        outline, words = self._outline, self._outline.words
        for at in starts:
            opcode = words[at] & 0xFFFF
            try:
                if opcode == opcodes.OpDecorate and words[at + 2] != BUILT_IN:
                    continue
                if self._skip_malformed and is_malformed(outline.words_at(at), outline.context(at)):
                    continue
                instruction = words[at : at + (words[at] >> 16)]
                if opcode == opcodes.OpConstant:
                    self._name_constant(instruction, at)
                else:
                    self._suggest(opcode, instruction, at)
            except LookupError:
                pass  # It has no rule after all, or is malformed, which printing will report.

    def _name_constant(self, words: Sequence[int], at: int) -> None:
        # Only a type that stands earlier counts, and that then holds for every later constant.
        number_type = self._number_types.get(words[1]) or self._outline.context(at)
        if isinstance(number_type, tuple) and 0 < word_count(number_type) == len(words) - 3:
            self._number_types[words[1]] = number_type
            text = number_text(words[3:], number_type)
            if text:
                self._outline.literals[words[2]] = text
            if not text.isdigit():
                text = text.replace("-", "n").replace(".", "_").replace("+", "_")
            self._give(words[2], f"{self._name(words[1])}_{text}")

    def _suggest(self, opcode: int, words: Sequence[int], at: int) -> None:
        if opcode in _ANNOTATIONS and 0 < self._outline.definition_of(words[1]) < at:
            pass  # Its definition has already named it, if only by its number.
        elif opcode == opcodes.OpDecorate:
            self._give(words[1], BUILT_IN_NAMES[words[3]])
        elif opcode in _RULE_OF:
            name = _RULE_OF[opcode](words, self._name)
            self.met_number |= name.isdigit()
            self._give(words[INSTRUCTIONS[opcode][1] or 1], name)
        elif lead := lead_of(words[0]):
            self._give(words[lead], str(words[lead]))

    def _name(self, id: int) -> str:
        return self.names.get(id) or str(id)

    def _give(self, id: int, name: str) -> None:
        if id in self.names:
            return
        if len(name) > MAX_FRIENDLY_NAME:
            name = str(id)
        suffixes, base = self._suffixes, name
        while name in suffixes:
            name = f"{base}_{suffixes[base]}"
            suffixes[base] += 1
        suffixes[name] = 0
        self.names[id] = name
