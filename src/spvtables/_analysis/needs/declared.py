"""What a module declares that it uses: capabilities, extensions, and its memory model."""

from collections.abc import Callable, Iterable
from functools import cache

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.words.strings import read_string

# The opcode -> the word that holds what it declares.
_CAPABILITY_AT = {OP.Capability: 1, OP.ConditionalCapabilityINTEL: 2}
_EXTENSION_AT = {OP.Extension: 1, OP.ConditionalExtensionINTEL: 2}
DECLARING = frozenset({*_CAPABILITY_AT, *_EXTENSION_AT, OP.MemoryModel})


class Features:
    """`find(*opcodes)` gives a module's instructions as words. Implied capabilities count."""

    def __init__(self, find: Callable[..., Iterable[Words]]) -> None:
        self.capabilities: set[int] = set()
        self.extensions: set[str] = set()
        self.addressing_model: int | None = None
        self.memory_model: int | None = None
        for words in find(*DECLARING):
            opcode = words[0] & 0xFFFF
            if opcode in _CAPABILITY_AT:
                self.capabilities.update(*map(with_implied, words[_CAPABILITY_AT[opcode] :][:1]))
            elif opcode in _EXTENSION_AT:
                self.extensions.add(read_string(words[_EXTENSION_AT[opcode] :]))
            elif self.memory_model is None and len(words) > 2:
                self.addressing_model, self.memory_model = words[1:3]


def with_implied(capability: int) -> frozenset[int]:
    """A capability, and those that declaring it declares too."""
    return _implied(capability) if capability in descriptors_of("Capability") else frozenset()


@cache
def _implied(capability: int) -> frozenset[int]:
    known = descriptors_of("Capability")
    found, waiting = set(), [capability]
    while waiting:
        each = waiting.pop()
        if each in known and each not in found:
            found.add(each)
            waiting += [CAPABILITY[name] for name in known[each].capabilities]
    return frozenset(found)
