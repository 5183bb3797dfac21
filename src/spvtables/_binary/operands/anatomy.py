"""Which words of an instruction are ids and enumerants, worked out once for all that are alike."""

from __future__ import annotations

from spvtables._binary.operands.context import ANCHORS, Context, lead_of
from spvtables._binary.operands.walker import set_bits, walk
from spvtables._binary.tables.sets import ExtSet, find_set
from spvtables._binary.words.numbers import word_count
from spvtables._binary.words.strings import read_string, string_end
from spvtables._core.slot import TYPE_AND_RESULT
from spvtables._generated.opcodes import OpExtInstImport

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import Any

Words = tuple[int, ...]

_CHOICES = ("enum", "mask", "operation", "extended")
_LITERALS = ("integer", "float", "number", "string")
# Bounds on what hostile modules can make us remember.
_MOST_WORDS_REMEMBERED = 200_000
LONGEST_REMEMBERED = 1024
# Fewer instructions with one first word are quicker to sort one by one.
_WORTH_PARTING = 5


class Anatomy:
    """What instructions share that have one opcode, one length and the same enumerants.

    Places are indices into the instruction's words. `result` is the place of the result id, or 0.
    `ids` holds the places of the ids that it uses, the result type first, and `operands` the same
    without that type. `literals` holds those of numbers and text.
    `enumerants` holds (kind, value, place), with a mask taken bit by bit.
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
        "operands",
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
        self.operands = self.ids[self.has_type :]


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
    root: Hashable = words[0]
    if context is not None:
        root = _root_of(words[0], context)
    elif words[0] & 0xFFFF == OpExtInstImport:
        root = root, find_set(read_string(words[2:]))  # An unknown set is a problem.
    found = _ROOTS.get(root)
    while found.__class__ is _Fork:
        fork: _Fork = found
        found = fork.ways.get(
            string_end(words, fork.place) if fork.is_string else words[fork.place]
        )
    return found or _learn(root, words, context)  # type: ignore[return-value]


def sort_by_anatomy(
    by_head: dict[int, list[int]], rows: list[Words], context_of: Callable[[Words], Context]
) -> tuple[dict[Anatomy, list[int]], list[int]]:
    """Sorts the indices of instructions as far as that is quick, and gives the others in order.

    The others share no anatomy with those that were sorted.
    """
    found: dict[Anatomy, list[int]] = {}
    rest: list[int] = []
    waiting: list[tuple[Anatomy | _Fork | None, list[int]]] = []
    for head, indices in by_head.items():
        place = ANCHORS.get(head & 0xFFFF)
        root = None if place else _ROOTS.get(head)
        if isinstance(root, Anatomy):
            found[root] = indices
        elif len(indices) < _WORTH_PARTING:
            rest += indices
        elif place and place < head >> 16:
            anchors = [rows[index][place] for index in indices]
            examples = dict(zip(anchors, indices, strict=True))
            roots = {id: _root_of(head, context_of(rows[at])) for id, at in examples.items()}
            parts = _partition(list(map(roots.__getitem__, anchors)), indices)
            waiting += [(_ROOTS.get(key), part) for key, part in parts.items()]
        else:
            waiting.append((root, indices))
    for node, part in waiting:
        if isinstance(node, Anatomy):
            found[node] = part
        elif node is None:
            rest += part
        else:
            place = node.place
            if node.is_string:
                choices = [string_end(rows[index], place) for index in part]
            else:
                choices = [rows[index][place] for index in part]
            for choice, each in _partition(choices, part).items():
                waiting.append((node.ways.get(choice), each))
    return found, sorted(rest)


def _partition(keys: Sequence[Hashable], indices: list[int]) -> dict[Hashable, list[int]]:
    if keys.count(keys[0]) == len(keys):
        return {keys[0]: indices}
    parts: dict[Hashable, list[int]] = {key: [] for key in dict.fromkeys(keys)}
    for key, index in zip(keys, indices, strict=True):
        parts[key].append(index)
    return parts


def _root_of(head: int, context: Context) -> Hashable:
    if context is None:
        return head
    return head, word_count(context) if isinstance(context, tuple) else find_set(context)


def _learn(root: object, words: Words, context: Context) -> Anatomy:
    global _words_remembered
    anatomy = Anatomy(words, context)
    if anatomy.problem or len(words) > LONGEST_REMEMBERED:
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
