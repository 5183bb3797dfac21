"""Pairs what no vote has reached: unused declarations, uncalled functions, and identical twins."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, product

from spvtables._compare import likeness
from spvtables._compare.functions import Functions
from spvtables._compare.likeness import Item, Key, keys_of
from spvtables._compare.pairing import Pairing
from spvtables._compare.side import Code, Side
from spvtables._compare.tokens import Tokens

# From much in common to little.
_BODY_KEYS: tuple[Key[Code], ...] = (likeness.whole_body, Tokens.of_body, likeness.wiring)
_DECLARATION_KEYS: tuple[Key[int], ...] = (
    likeness.whole_declaration,
    Tokens.__getitem__,
    Tokens.of_definition,
    likeness.shape_and_notes,
    likeness.notes,
    likeness.shape,
    likeness.opcode_and_operands,
)
# Up to this many pairs of functions are compared each with each, and more only in their order.
_MOST_COMPARISONS = 2500
# Two functions that share less of their instructions are unrelated.
_LEAST_SHARE = 0.4


class Leftovers:
    """Those with equal keys are paired in their order.

    What nothing uses goes first, because its votes tell apart the twins that it uses.
    """

    def __init__(self, pairing: Pairing, functions: Functions) -> None:
        self._pairing, self._functions = pairing, functions

    def pair_bodies(self) -> None:
        pairing, functions = self._pairing, self._functions
        for uncalled_only, key in product((True, False), (*_BODY_KEYS, None)):
            pairing.refresh_tokens()
            old, new = functions.free(pairing.old), functions.free(pairing.new)
            if uncalled_only:
                old, new = _uncalled(old), _uncalled(new)
            for pair in (
                self._in_order(old, new, key, functions.is_free, functions.is_free)
                if key
                else self._most_alike(old, new)
            ):
                functions.pair(*pair)
                functions.settle()

    def pair_declarations(self) -> None:
        pairing = self._pairing
        is_free = (lambda id: id not in pairing.forward), (lambda id: id not in pairing.backward)
        for key, unused_only in product(_DECLARATION_KEYS, (True, False)):
            pairing.refresh_tokens()
            old, new = pairing.free_declarations()
            if unused_only:
                old, new = _unused(pairing.old, old), _unused(pairing.new, new)
            for old_id, new_id in self._in_order(old, new, key, *is_free):
                pairing.vote(old_id, new_id, 0)
                self._functions.settle()

    def _in_order(
        self,
        old: list[Item],
        new: list[Item],
        key: Key[Item],
        is_old_free: Callable[[Item], bool],
        is_new_free: Callable[[Item], bool],
    ) -> Iterator[tuple[Item, Item]]:
        waiting: dict[Hashable, deque[Item]] = {}
        for item, item_key in zip(new, keys_of(key, self._pairing.new_tokens, new), strict=True):
            waiting.setdefault(item_key, deque()).append(item)
        for item, item_key in zip(old, keys_of(key, self._pairing.old_tokens, old), strict=True):
            alike = waiting.get(item_key)
            while alike and is_old_free(item):
                if is_new_free(partner := alike.popleft()):
                    yield item, partner
                    break

    def _most_alike(self, old: list[Code], new: list[Code]) -> list[tuple[Code, Code]]:
        shapes = {
            body: Counter(map(side.shapes.__getitem__, body.indices))
            for side, bodies in ((self._pairing.old, old), (self._pairing.new, new))
            for body in bodies
        }
        is_few = len(old) * len(new) <= _MOST_COMPARISONS
        shares = {
            (a, b): 2 * (shapes[a] & shapes[b]).total() / (len(a.indices) + len(b.indices))
            for a, b in (product(old, new) if is_few else zip(old, new, strict=False))
        }
        related = (pair for pair, share in shares.items() if share >= _LEAST_SHARE)
        return sorted(related, key=shares.__getitem__, reverse=True)


def _uncalled(bodies: list[Code]) -> list[Code]:
    called = {id for body in bodies for id in body.outer if id != body.id}
    return [body for body in bodies if body.id not in called]


def _unused(side: Side, ids: list[int]) -> list[int]:
    used = set(chain.from_iterable(map(side.operands_of, ids)))
    return [id for id in ids if id not in used]
