"""Finds the instructions of two functions that belong together."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from spvtables._binary.tables.known import OP
from spvtables._compare.block_order import blocks_of, in_new_order
from spvtables._compare.sequences import Pairs, common_by_levels, equal_start, gaps, unique_pairs
from spvtables._compare.tokens import Tokens
from spvtables._compare.units import part
from spvtables._generated.roles import VARIABLES

# What these define is known by its uses and its name, since the definitions all look alike.
KNOWN_BY_USE = {OP.Label, OP.FunctionParameter, *VARIABLES}
_ONE_CHANGED_INSTRUCTION = 2


class _Listing:
    """The instructions at `indices`, described at several levels of detail.

    `shallow` covers an instruction and the tokens of its ids. `deep` adds all that its operands
    are computed from, and `statements` all that its result goes into.
    """

    def __init__(self, tokens: Tokens, indices: Sequence[int]) -> None:
        side = tokens.side
        self.tokens, self.indices = tokens, indices
        self.rows = [side.words[index] for index in indices]
        self.results = [side.results[index] for index in indices]
        self.uses = [side.uses[index] for index in indices]
        self.shapes = [side.shapes[index] for index in indices]
        self.opcodes = [words[0] & 0xFFFF for words in self.rows]
        self.shallow: list[int] = []
        self.deep: list[int] = []
        self._look_back()
        self.statements = self._look_ahead()

    def _look_back(self) -> None:
        tokens, names = self.tokens, self.tokens.side.names
        computed: dict[int, int] = {}
        for opcode, shape, result, uses in zip(
            self.opcodes, self.shapes, self.results, self.uses, strict=True
        ):
            own = 0 if result is None else tokens.get(result, 0)
            shallow = hash((shape, own, tokens.of(uses)))
            deep = hash((shallow, *[computed.get(id, 0) for id in uses]))
            if result is not None and not own and opcode != OP.Label:
                if opcode in KNOWN_BY_USE:
                    deep = hash((deep, names.get(result, 0)))
                computed[result] = deep
            self.shallow.append(shallow)
            self.deep.append(deep)

    def _look_ahead(self) -> list[int]:
        statements = list(self.deep)
        first_user: dict[int | None, int] = {}
        following = 0
        for at in reversed(range(len(statements))):
            is_label = self.opcodes[at] == OP.Label
            context = following if is_label else first_user.get(self.results[at], 0)
            following = statements[at] = hash((statements[at], context))
            first_user.update(dict.fromkeys(self.uses[at], following))
        return statements

    def blocks(self) -> tuple[list[int], list[int]]:
        """The place of each label, and a hash of its partner or else of its block."""
        blocks = blocks_of(self.rows)
        return [block.start for block in blocks], [
            (
                self.shallow[block.start]
                if self.results[block.start] in self.tokens
                else hash(part(self.deep, block))
            )
            for block in blocks
        ]


def align(
    old_tokens: Tokens, old_indices: Sequence[int], new_tokens: Tokens, new_indices: Sequence[int]
) -> Pairs:
    """The indices of instructions that belong together: the best of a few ways to align them."""
    old, new = _Listing(old_tokens, old_indices), _Listing(new_tokens, new_indices)
    best: Pairs = []
    lowest = len(old_indices) + len(new_indices) + 1
    for listing, pairs in _attempts(old, new):
        cost = _cost(listing, new, pairs)
        if cost < lowest:
            lowest, best = cost, [(listing.indices[i], new_indices[j]) for i, j in pairs]
        if lowest <= _ONE_CHANGED_INSTRUCTION:
            break
    return best


def _attempts(old: _Listing, new: _Listing) -> Iterator[tuple[_Listing, Pairs]]:
    reordered = _with_blocks_reordered(old, new)
    for listing in [reordered, old] if reordered else [old]:
        levels = [
            (listing.statements, new.statements),
            (listing.deep, new.deep),
            (listing.shallow, new.shallow),
            (listing.shapes, new.shapes),
            (listing.opcodes, new.opcodes),
        ]
        # One change alters the deep hashes of all that depends on it, and they may then mislead.
        for chosen in (levels, levels[2:]):
            yield listing, _with_replacements(common_by_levels(chosen), listing, new)
    yield old, _from_both_ends(old, new)


def _from_both_ends(old: _Listing, new: _Listing) -> Pairs:
    """Supposes that instructions have come or gone in one place only: at the first difference."""
    head, shortest = equal_start(old.deep, new.deep), min(len(old.rows), len(new.rows))
    tail = [(len(old.rows) - back, len(new.rows) - back) for back in range(shortest - head, 0, -1)]
    return [(at, at) for at in range(head)] + tail


def _with_blocks_reordered(old: _Listing, new: _Listing) -> _Listing | None:
    (old_labels, old_blocks), (new_labels, new_blocks) = old.blocks(), new.blocks()
    labels = [(old_labels[i], new_labels[j]) for i, j in unique_pairs(old_blocks, new_blocks)]
    if all(j < next_j for (_, j), (_, next_j) in pairwise(labels)):
        return None
    return _Listing(old.tokens, [old.indices[at] for at in in_new_order(old.rows, labels)])


def _with_replacements(pairs: Pairs, old: _Listing, new: _Listing) -> Pairs:
    """Adds each instruction that stands just where one other stood."""
    between = gaps(pairs, len(old.rows), len(new.rows))
    return pairs + [(left[0], right[0]) for left, right in between if len(left) == len(right) == 1]


def _cost(old: _Listing, new: _Listing, pairs: Pairs) -> int:
    """About how many lines the diff would have."""
    partners = {old.results[i]: new.results[j] for i, j in pairs}

    def agree(old_id: int, new_id: int) -> bool:
        if old_id in old.tokens or new_id in new.tokens:
            return old.tokens.get(old_id) == new.tokens.get(new_id)
        return partners.get(old_id) == new_id

    unchanged = sum(
        old.shallow[i] == new.shallow[j] and all(map(agree, old.uses[i], new.uses[j]))
        for i, j in pairs
    )
    return len(old.rows) + len(new.rows) - 2 * unchanged
