"""Puts the blocks of an old function into the order of the new one."""

from collections.abc import Sequence

from spvtables._binary.blocks import block_ranges
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._compare.sequences import Pairs
from spvtables._generated.roles import BODY_ENDS


def blocks_of(rows: Sequence[Words]) -> list[range]:
    """The places of the blocks in one unit of code, which may have lost its OpFunction."""
    labels = [at for at, words in enumerate(rows) if words[0] & 0xFFFF == OP.Label]
    return block_ranges(labels, _end_of_blocks(rows))


def _end_of_blocks(rows: Sequence[Words]) -> int:
    return len(rows) - (bool(rows) and rows[-1][0] & 0xFFFF in BODY_ENDS)


def in_new_order(rows: Sequence[Words], labels: Pairs) -> list[int]:
    """The places of the old `rows`, reordered so that the paired `labels` no longer cross.

    A block whose label has no partner stays behind the one before it.
    """
    if not labels:
        return list(range(len(rows)))
    starts, end = [start for start, _ in labels], _end_of_blocks(rows)
    runs = dict(zip(starts, block_ranges(starts, end), strict=True))
    order = list(range(starts[0]))
    for start, _ in sorted(labels, key=lambda pair: pair[1]):
        order += runs[start]
    return [*order, *range(end, len(rows))]
