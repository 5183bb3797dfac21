"""Aligns two sequences, in time that grows linearly with their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

# Places in an old and in a new sequence that belong together. Both rise.
Pairs = list[tuple[int, int]]
Items = Sequence[Hashable]

# The search for a shortest edit costs the square of its length, so it gives up at this one.
_LONGEST_EDIT = 96


def common(old: Items, new: Items) -> Pairs:
    """The places of a common subsequence. It is a longest one unless the two differ widely."""
    head = equal_start(old, new)
    tail = equal_start(old[head:][::-1], new[head:][::-1])
    old_middle, new_middle = range(head, len(old) - tail), range(head, len(new) - tail)
    shared = {old[at] for at in old_middle} & {new[at] for at in new_middle}
    old_kept = [at for at in old_middle if old[at] in shared]
    new_kept = [at for at in new_middle if new[at] in shared]
    middle = _search([old[at] for at in old_kept], [new[at] for at in new_kept])
    return [
        *((at, at) for at in range(head)),
        *((old_kept[i], new_kept[j]) for i, j in middle),
        *((old_middle.stop + at, new_middle.stop + at) for at in range(tail)),
    ]


def common_by_levels(levels: Iterable[tuple[Items, Items]]) -> Pairs:
    """Aligns by the first pair of sequences, then what is left between by the next, and so on."""
    pairs: Pairs = []
    for old, new in levels:
        for left, right in list(gaps(pairs, len(old), len(new))):
            if left and right:
                found = common(old[left.start : left.stop], new[right.start : right.stop])
                pairs += [(left[i], right[j]) for i, j in found]
        pairs.sort()
    return pairs


def gaps(pairs: Pairs, old_length: int, new_length: int) -> Iterator[tuple[range, range]]:
    """The places before each pair, and after the last, that no pair holds."""
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs, (old_length, new_length)]):
        yield range(i + 1, next_i), range(j + 1, next_j)


def unique_pairs(old: Items, new: Items) -> Pairs:
    """The places of the items that occur once on each side, in the old order. They may cross."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 == old_counts[item]}
    return [(i, places[item]) for i, item in enumerate(old) if item in places]


def uncrossed(pairs: Pairs) -> Pairs:
    """The most of `pairs`, whose old places rise, that can be kept with the new ones rising too."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    kept, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            kept.append(pair)
            wanted -= 1
    return kept[::-1]


def equal_start(old: Items, new: Items) -> int:
    """How many items the two have in common at their start."""
    unequal = (at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(unequal, min(len(old), len(new)))


def _search(old: Items, new: Items) -> Pairs:
    pairs, i, j = _advance(old, new, 0, 0)
    if i == len(old) or j == len(new):
        return pairs
    # Too many edits for one search: items that occur once cut the work into pieces.
    pairs = uncrossed(unique_pairs(old, new))
    for left, right in list(gaps(pairs, len(old), len(new))):
        old_piece, new_piece = old[left.start : left.stop], new[right.start : right.stop]
        i = j = 0
        while i < len(left) and j < len(right):
            found, i, j = _advance(old_piece, new_piece, i, j)
            pairs += [(left[a], right[b]) for a, b in found]
    return sorted(pairs)


def _advance(old: Items, new: Items, start_i: int, start_j: int) -> tuple[Pairs, int, int]:
    """Myers's greedy search. Gives the pairs on its best path, and the places where that ends."""
    paths = [_Path(old, new, start_i, start_j, None)]
    best = paths[0]
    for _ in range(_LONGEST_EDIT):
        if best.i >= len(old) and best.j >= len(new):
            break
        longer = []
        for deleting, inserting in pairwise([None, *paths, None]):
            if deleting and not (inserting and inserting.i > deleting.i):
                longer.append(_Path(old, new, deleting.i + 1, deleting.j, deleting))
            elif inserting:
                longer.append(_Path(old, new, inserting.i, inserting.j + 1, inserting))
        paths = longer
        best = max(paths, key=lambda path: min(path.i, len(old)) + min(path.j, len(new)))
    return best.pairs(), min(best.i, len(old)), min(best.j, len(new))


class _Path:
    """It reaches the places `i` and `j` by one edit after `before`, and then `run` equal items."""

    __slots__ = ("before", "i", "j", "run")

    def __init__(self, old: Items, new: Items, i: int, j: int, before: "_Path | None") -> None:
        start = i
        while i < len(old) and j < len(new) and old[i] == new[j]:
            i += 1
            j += 1
        self.i, self.j, self.run, self.before = i, j, i - start, before

    def pairs(self) -> Pairs:
        found: Pairs = []
        path: _Path | None = self
        while path:
            found += [(path.i - back, path.j - back) for back in range(1, path.run + 1)]
            path = path.before
        return found[::-1]
