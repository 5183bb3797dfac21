"""What a check of one instruction may ask, and the words that its messages use."""

from __future__ import annotations

import re
from bisect import bisect_right
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Anatomy, Words, anatomy_of
from spvtables._binary.operands.context import anchor_of, find_context
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._generated.groups import CONSTANTS, SPEC_CONSTANTS
from spvtables._validate.options import Environment, Options, with_implied
from spvtables._validate.rules import STAGE_LIMIT, Rule

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from spvtables._analysis.ids.annotations import Annotations
    from spvtables._analysis.interface.entry_points import Entry
    from spvtables._analysis.lookups import Lookups
    from spvtables._analysis.needs.declared import Features
    from spvtables._analysis.snapshot import Snapshot
    from spvtables._core.slot import Slot


_ANY_CONSTANTS = CONSTANTS | SPEC_CONSTANTS
_VOWEL_SOUNDS = ("a", "e", "i", "o", "A", "E", "I", "O", "f16", "f32", "f64", "fp", "unk")
_LONGEST_OPERAND_NAME = 40
_NOUNS = {"IdScope": "scope", "IdMemorySemantics": "semantics"}


class Context:
    """The checks call it `v`. This class serves a module that is still being built.

    Such a module may yet get its capabilities and entry points, so needs, warnings and stage
    limits are passed over here. `Validation` records them.
    """

    forward_pointers: frozenset[int] = frozenset()

    def __init__(
        self,
        lookups: Lookups | Snapshot,
        features: Features,
        version: tuple[int, int],
        env: Environment,
        options: Options,
        name_of_id: Callable[[int], str],
    ) -> None:
        self.definitions = lookups.definitions
        self.types = lookups.types
        self.type_of = lookups.types.of_value
        self.integer = lookups.types.fixed_integer
        self.annotations: Annotations[Any] = lookups.annotations
        self.capabilities = features.capabilities
        self.extensions = features.extensions
        self.addressing_model = features.addressing_model
        self.memory_model = features.memory_model
        self.version = version
        self.env = env
        self.is_vulkan = env.is_vulkan
        self.options = with_implied(options, env)
        self._name_of_id = name_of_id

    def has(self, *capabilities: int) -> bool:
        """Whether the module declares any of them, or one that implies it."""
        return not self.capabilities.isdisjoint(capabilities)

    def opcode_of(self, id: int) -> int:
        return self.definitions[id][0] & 0xFFFF

    def is_constant(self, id: int) -> bool:
        """Specialisation constants count, and OpUndef does not."""
        return self.definitions[id][0] & 0xFFFF in _ANY_CONSTANTS

    def is_spec_constant(self, id: int) -> bool:
        return self.definitions[id][0] & 0xFFFF in SPEC_CONSTANTS

    def anatomy(self, words: Words) -> Anatomy:
        anchor = anchor_of(words)
        if anchor is None:
            return anatomy_of(words)
        opcode = words[0] & 0xFFFF
        return anatomy_of(words, find_context(opcode, anchor, self.definitions.__getitem__))

    def name(self, id: int) -> str:
        """The id as the disassembler prints it, such as "%color"."""
        return f"%{printable(self._name_of_id(id), MAX_QUOTED)}"

    def type_name(self, type: TypeInfo) -> str:
        return printable(type_name(type, self.annotations), MAX_QUOTED)

    def describe(self, type: TypeInfo) -> str:
        """The type with its article, such as "a vec3"."""
        if type is UNKNOWN:
            return "not a value"
        name = self.type_name(type)
        return name if type.is_void else f"{'an' if name.startswith(_VOWEL_SOUNDS) else 'a'} {name}"

    def subject(self, words: Words) -> str:
        """The instruction's name: "OpFAdd", or "Sqrt" for an extended one."""
        ext_set = self.anatomy(words).ext_set
        if ext_set and len(words) > 4 and words[4] in ext_set.rows:
            return ext_set.rows[words[4]][0]
        return name_of("Op", words[0] & 0xFFFF)

    def operand(self, words: Words, at: int) -> str:
        """The word `at` as a message names it, such as "OpLoad's pointer"."""
        anatomy = self.anatomy(words)
        name = "result type" if at == 1 and anatomy.has_type else "result"
        number = bisect_right(anatomy.spans, at, key=itemgetter(1))
        if number and at < anatomy.understood:
            slot = anatomy.spans[number - 1][0]
            name = _slot_name(slot) or f"operand {number - 2 * bool(anatomy.ext_set)}"
        return f"{self.subject(words)}'s {name}"

    def require(
        self,
        subject: str,
        capabilities: Iterable[int] = (),
        extensions: Iterable[str] = (),
        version: tuple[int, int] | None = None,
        *,
        at: int = 0,
        vuid: str | None = None,
        on: Words | int | None = None,
        as_warning: bool = False,
    ) -> bool:
        """`subject` needs any one of these. Says whether it has it, and does not raise."""
        return True

    def warn(
        self,
        rule: Rule,
        message: str,
        *,
        at: int = 0,
        vuid: str | None = None,
        related: tuple[int, ...] = (),
        on: Words | int | None = None,
    ) -> None:
        """For what the specification forbids and `spirv-val` lets pass."""

    def only_in(
        self,
        stages: frozenset[int],
        subject: str,
        rule: Rule = STAGE_LIMIT,
        *,
        vuid: str | None = None,
        on: Words | int | None = None,
    ) -> None:
        """Every entry point that reaches this instruction must be of one of the stages."""

    def for_entries(
        self,
        test: Callable[[Entry], str | None],
        rule: Rule,
        *,
        vuid: str | None = None,
        on: Words | int | None = None,
    ) -> None:
        """`test` gives a message for an entry point that may not reach this instruction.

        Its answers are remembered, so pass the same function each time.
        """


def either(names: Iterable[str]) -> str:
    """A list in words, such as "A, B or C"."""
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def _slot_name(slot: Slot) -> str:
    """The grammar's name in plain words; empty where it is prose, or stands for many operands."""
    name = slot.name or slot.spelling * (slot.role in ("enum", "mask"))
    if len(name) > _LONGEST_OPERAND_NAME or slot.quantifier == "*":
        return ""
    parts = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).split()
    parts = [part if part.isupper() else part.lower() for part in parts]
    noun = _NOUNS.get(slot.kind)
    return " ".join([*parts, noun] if noun and noun not in parts else parts)
