"""Friendly names for ids, as the reference chooses them. An id keeps the first that it gets."""

from __future__ import annotations

from spvtables._binary.operands.context import anchor_of, lead_of, number_type
from spvtables._binary.words.numbers import NumberType, word_count
from spvtables._binary.words.strings import string_bytes
from spvtables._core.limits import MAX_FRIENDLY_NAME
from spvtables._core.slot import RESULT_ONLY
from spvtables._disassembler.number_text import number_text
from spvtables._generated import opcodes
from spvtables._generated.choices import BUILT_IN, CHOICES
from spvtables._generated.opcodes import OPNAMES, OpConstant, OpDecorate, OpName
from spvtables._generated.roles import BUILT_IN_NAMES, FLOAT_ENCODINGS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from spvtables._binary.operands.context import Context
    from spvtables._disassembler.outline import Outline

    NameOf = Callable[[int], str]

_ID_BYTES = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
# Each byte that an id cannot hold becomes "_", so a two-byte character becomes two.
_OTHER_BYTES = bytes(range(256)).translate(None, _ID_BYTES)
_SANITISED = bytes.maketrans(_OTHER_BYTES, b"_" * len(_OTHER_BYTES))
_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long"}
_STORAGE_CLASSES = CHOICES["StorageClass:"]
_FLOATS = {16: "half", 32: "float", 64: "double"}


def _integer_type(width: int, signed: int) -> str:
    if width in _INTEGERS:
        return _INTEGERS[width] if signed else f"u{_INTEGERS[width]}"
    return f"{'i' if signed else 'u'}{width}"


def _float_type(width: int, *encoding: int) -> str:
    if encoding and encoding[0] in FLOAT_ENCODINGS:
        return FLOAT_ENCODINGS[encoding[0]][0]
    return _FLOATS.get(width) or f"fp{width}"


def _enumerant(value: int, kind: str = "StorageClass") -> str:
    if name := CHOICES[f"{kind}:"].get(value):
        return name
    # Imported here to save start-up time: only a value with parameters is missing above.
    from spvtables._generated.enumerants import ENUMERANTS

    return ENUMERANTS[kind][value][0]


def _pointer_type(words: Sequence[int], name_of: NameOf) -> str:
    return f"_ptr_{_STORAGE_CLASSES.get(words[2]) or _enumerant(words[2])}_{name_of(words[3])}"


def _string(words: Sequence[int]) -> str:
    return string_bytes(words).partition(b"\0")[0].translate(_SANITISED).decode() or "_"


# From an instruction's words, and a way to name other ids, to the name that it suggests.
_RULES: dict[str, Callable[[Sequence[int], NameOf], str]] = {
    "OpName": lambda w, name: _string(w[2:]),
    "OpDecorate": lambda w, name: BUILT_IN_NAMES[w[3]],
    "OpTypeVoid": lambda w, name: "void",
    "OpTypeBool": lambda w, name: "bool",
    "OpTypeInt": lambda w, name: _integer_type(w[2], w[3]),
    "OpTypeFloat": lambda w, name: _float_type(w[2], *w[3:]),
    "OpTypeVector": lambda w, name: f"v{w[3]}{name(w[2])}",
    "OpTypeMatrix": lambda w, name: f"mat{w[3]}{name(w[2])}",
    "OpTypeArray": lambda w, name: f"_arr_{name(w[2])}_{name(w[3])}",
    "OpTypeRuntimeArray": lambda w, name: f"_runtimearr_{name(w[2])}",
    "OpTypeNodePayloadArrayAMDX": lambda w, name: f"_payloadarr_{name(w[2])}",
    "OpTypePointer": _pointer_type,
    "OpTypeUntypedPointerKHR": lambda w, name: f"_ptr_{_enumerant(w[2])}",
    "OpTypeStruct": lambda w, name: f"_struct_{w[1]}",
    "OpTypeOpaque": lambda w, name: f"Opaque_{_string(w[2:])}",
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
_RULE_OF = {getattr(opcodes, name): rule for name, rule in _RULES.items() if hasattr(opcodes, name)}
_TYPE_RULES = {op: rule for op, rule in _RULE_OF.items() if OPNAMES[op][1] == RESULT_ONLY}
_ANNOTATIONS = {OpName, OpDecorate}
NAMING_OPCODES = {*_RULE_OF, OpConstant}


def choose_names(outline: Outline, *, skip_malformed: bool) -> dict[int, str]:
    """The name of every id that has one besides its number."""
    namer = _Namer(outline, skip_malformed)
    namer.visit(_well_formed(outline, outline.naming) if skip_malformed else outline.naming)
    if namer.met_number:
        # A name such as "7" competes with the id 7, so now every result's turn matters.
        namer = _Namer(outline, skip_malformed)
        namer.visit(_well_formed(outline, outline.starts) if skip_malformed else outline.starts)
    return namer.names


def suggestion(words: Sequence[int], context: Context, name_of: NameOf) -> str | None:
    """The name that a well-formed definition, OpName or BuiltIn decoration suggests, if any."""
    opcode = words[0] & 0xFFFF
    if opcode == OpConstant and isinstance(context, tuple):
        return _constant_name(name_of(words[1]), number_text(words[3:], context))
    if opcode in _RULE_OF:
        return _RULE_OF[opcode](words, name_of)
    return str(words[lead]) if (lead := lead_of(words[0])) else None


def yields_to_annotations(words: Sequence[int]) -> bool:
    """Whether a definition leaves its result for a later OpName, as an unknown enumerant makes it."""
    # Imported here to save start-up time: only `handle_unknown_opcodes` and modules ask.
    from spvtables._binary.operands.walker import names_nothing

    return anchor_of(words) is None and names_nothing(words, None)


def within_limit(name: str, id: int) -> str:
    return name if len(name) <= MAX_FRIENDLY_NAME else str(id)


def take_free(wanted: str, suffixes: dict[str, int]) -> str:
    """`wanted`, or else the first of `wanted_0`, `wanted_1` and so on that is not in use.

    `suffixes` has each name in use, with the suffix to try next: equal names take linear time.
    """
    name = wanted
    while name in suffixes:
        name = f"{wanted}_{suffixes[wanted]}"
        suffixes[wanted] += 1
    suffixes[name] = 0
    return name


def _constant_name(type_name: str, text: str) -> str:
    if not text.isdigit():
        text = text.replace("-", "n").replace(".", "_").replace("+", "_")
    return f"{type_name}_{text}"


def _well_formed(outline: Outline, starts: Iterable[int]) -> Iterable[int]:
    # Imported here to save start-up time: only `handle_unknown_opcodes` and modules ask.
    from spvtables._binary.operands.walker import names_nothing

    return (at for at in starts if not names_nothing(outline.words_at(at), outline.context(at)))


class _Namer:
    def __init__(self, outline: Outline, skip_malformed: bool) -> None:
        self._outline = outline
        self._skip_malformed = skip_malformed
        self._yielding: dict[int, bool] = {}
        self.names: dict[int, str] = {}
        self.met_number = False
        # By type: what it is, and the word count of its constants.
        self._number_types: dict[int, tuple[NumberType, int] | None] = {}

    def visit(self, starts: Iterable[int]) -> None:
        words, definition_of = self._outline.words, self._outline.definition_of
        names, literals, number_types = self.names, self._outline.literals, self._number_types
        suffixes: dict[str, int] = {}

        def name_of(id: int) -> str:
            return names[id] if id in names else str(id)

        for at in starts:
            head = words[at]
            opcode = head & 0xFFFF
            try:
                if opcode == OpDecorate and words[at + 2] != BUILT_IN:
                    continue
                end = at + (head >> 16)
                if opcode in _TYPE_RULES:
                    instruction = words[at:end]
                    id, name = instruction[1], _TYPE_RULES[opcode](instruction, name_of)
                elif opcode in _ANNOTATIONS:
                    if end == at + 1:
                        continue
                    id = words[at + 1]
                    if opcode == OpName:
                        name = _string(words[at + 2 : end])
                    else:
                        name = _RULE_OF[opcode](words[at:end], name_of)
                    if 0 < definition_of(id) < at and not self._yields(definition_of(id)):
                        continue  # Its definition has already named it, if only by its number.
                    if name.isdigit():
                        self.met_number = True
                elif opcode == OpConstant:
                    type_id, id = words[at + 1], words[at + 2]
                    known = number_types.get(type_id) or self._number_type(type_id, at)
                    if known is None or end != at + known[1]:
                        continue
                    text = literals[id] = number_text(words[at + 3 : end], known[0])
                    name = _constant_name(name_of(type_id), text)
                elif lead := OPNAMES[opcode][1]:
                    instruction = words[at:end]
                    id, rule = instruction[lead], _RULE_OF.get(opcode)
                    name = rule(instruction, name_of) if rule else str(id)
                else:
                    continue
            except LookupError:
                continue  # It has no rule after all, or is malformed, which printing will report.
            if id in names:
                continue
            if name in suffixes or len(name) > MAX_FRIENDLY_NAME:
                name = take_free(within_limit(name, id), suffixes)
            suffixes[name] = 0
            names[id] = name

    def _number_type(self, id: int, at: int) -> tuple[NumberType, int] | None:
        """Only a type that stands earlier counts, and that then holds for every later constant."""
        if id not in self._number_types and 0 < (start := self._outline.definition_of(id)) < at:
            declared = number_type(self._outline.words_at(start))
            length = word_count(declared) if declared else 0
            self._number_types[id] = (declared, 3 + length) if declared and length else None
        return self._number_types.get(id)

    def _yields(self, at: int) -> bool:
        if self._skip_malformed and at not in self._yielding:
            self._yielding[at] = yields_to_annotations(self._outline.words_at(at))
        return self._yielding.get(at, False)
