"""Which words of an instruction are ids and enumerants, worked out once for all that are alike."""

from __future__ import annotations

from operator import itemgetter

from spvtables._binary.context import ANCHORS, Context, lead_of
from spvtables._binary.numbers import word_count
from spvtables._binary.sets import ExtSet, find_set
from spvtables._binary.strings import string_end
from spvtables._binary.walker import set_bits, walk
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.opcodes import OpExtInstImport

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

Words = tuple[int, ...]

_CHOICES = ("enum", "mask", "operation", "extended")
_LITERALS = ("integer", "float", "number", "string")
# Bounds on what hostile modules can make us remember.
_MOST_WORDS_REMEMBERED = 200_000
LONGEST_REMEMBERED = 1024


class Anatomy:
    """What instructions share that have one opcode, one length and the same enumerants.

    Places are indices into the instruction's words. `result` is the place of the result id, or 0.
    `ids` holds the places of the ids that it uses, the result type first, and `literals` those of
    numbers and text. `enumerants` holds (kind, value, place), with a mask taken bit by bit.
    `understood` is the number of words that fit the grammar, and `problem` says why others do not.
    `ext_set` and `ext_number` say which extended instruction it is. In `notes`, other layers keep
    what they work out from the anatomy alone, so that it is freed with it.
    """

    __slots__ = (
        "enumerants",
        "ext_number",
        "ext_set",
        "has_type",
        "ids",
        "literals",
        "notes",
        "opcode",
        "problem",
        "result",
        "spans",
        "understood",
    )

    def __init__(self, words: Sequence[int], context: Context) -> None:
        self.opcode = words[0] & 0xFFFF
        self.result = lead_of(words[0])
        self.has_type = self.result == TYPE_AND_RESULT
        self.spans, self.problem = walk(words, context)
        self.understood = self.spans[-1][2] if self.spans else 1 + self.result
        self.ext_set: ExtSet | None = find_set(context) if isinstance(context, str) else None
        self.ext_number = words[4] if self.ext_set and self.understood > 4 else -1
        self.notes: dict[object, Any] = {}
        ids, literals = [1] if self.has_type else [], list[int]()
        enumerants: list[tuple[str, int, int]] = []
        for slot, start, end in self.spans:
            if slot.role == "id":
                ids.append(start)
            elif slot.role in _LITERALS:
                literals += range(start, end)
            elif slot.role == "mask":
                enumerants += [(slot.kind, bit, start) for bit in set_bits(words[start])]
            elif slot.role == "enum":
                enumerants.append((slot.kind, words[start], start))
        self.ids, self.literals, self.enumerants = tuple(ids), tuple(literals), tuple(enumerants)


class _Fork:
    """A word that decides what follows it: an enumerant, or the start of a string."""

    __slots__ = ("is_string", "place", "ways")

    def __init__(self, place: int, is_string: bool) -> None:
        self.place = place
        self.is_string = is_string
        self.ways: dict[object, Anatomy | _Fork] = {}


_ROOTS: dict[object, Anatomy | _Fork] = {}
_words_remembered = 0


def anatomy_of(words: Words, context: Context = None) -> Anatomy:
    """`context` is needed for the opcodes in `ANCHORS`."""
    root = words[0] if context is None else (words[0], _deciding_part(context))
    found = _ROOTS.get(root)
    while found.__class__ is _Fork:
        fork: _Fork = found
        found = fork.ways.get(
            string_end(words, fork.place) if fork.is_string else words[fork.place]
        )
    return found or _learn(root, words, context)  # type: ignore[return-value]


def sort_by_anatomy(
    head: int, indices: list[int], rows: list[Words], found: dict[Anatomy, list[int]]
) -> list[int]:
    """Puts the instructions with one first word into `found`, as far as their anatomy is known.

    Gives the indices of the others, in order. They share no anatomy with those that were sorted.
    """
    if head & 0xFFFF in ANCHORS:
        return indices
    root = _ROOTS.get(head)
    if isinstance(root, Anatomy):
        found[root] = indices
        return []
    unknown: list[int] = []
    waiting: list[tuple[Anatomy | _Fork | None, list[int]]] = [(root, indices)]
    for node, part in waiting:
        if isinstance(node, Anatomy):
            found[node] = part
        elif node is None or node.is_string:
            unknown += part
        elif len(part) == 1:
            waiting.append((node.ways.get(rows[part[0]][node.place]), part))
        else:
            parts: dict[int, list[int]] = {}
            choices = list(map(itemgetter(node.place), itemgetter(*part)(rows)))
            if choices.count(choices[0]) == len(choices):
                parts[choices[0]] = part
            else:
                for choice, index in zip(choices, part, strict=True):
                    parts.setdefault(choice, []).append(index)
            waiting += [(node.ways.get(choice), each) for choice, each in parts.items()]
    return sorted(unknown)


def _deciding_part(context: Context) -> object:
    return word_count(context) if isinstance(context, tuple) else find_set(str(context))


def _learn(root: object, words: Words, context: Context) -> Anatomy:
    global _words_remembered
    anatomy = Anatomy(words, context)
    # The problem of an import lies in the text of its string.
    if anatomy.problem or anatomy.opcode == OpExtInstImport or len(words) > LONGEST_REMEMBERED:
        return anatomy
    if _words_remembered > _MOST_WORDS_REMEMBERED:
        _ROOTS.clear()
        _words_remembered = 0
    ways, key = _ROOTS, root
    for slot, start, end in anatomy.spans:
        if slot.role == "string" or slot.role in _CHOICES:
            fork = ways.setdefault(key, _Fork(start, slot.role == "string"))
            assert isinstance(fork, _Fork)
            ways, key = fork.ways, end if fork.is_string else words[start]
    ways[key] = anatomy
    _words_remembered += len(words)
    return anatomy
