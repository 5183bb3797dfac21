import random

import pytest

import spvtables as spv
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.words.cutting import cut


def random_rows(count):
    """Some are too short for their result, and some have an opcode that is unknown."""
    generator = random.Random(count)
    opcodes = [spv.Op.Nop, spv.Op.Label, spv.Op.IAdd, spv.Op.Constant, 0xFFF0]
    rows = []
    for _ in range(count):
        operands = [generator.choice([1, 300, generator.getrandbits(32)]) for _ in range(6)]
        length = generator.randint(1, 7)
        rows.append((length << 16 | generator.choice(opcodes), *operands[: length - 1]))
    return rows


@pytest.mark.parametrize("count", [0, 1, 200, 5000])
def test_a_binary_of_any_size_is_cut_into_its_instructions(count):
    rows = random_rows(count)
    assert list(cut([word for row in rows for word in row])) == rows


@pytest.mark.parametrize("count", [1, 5000])
def test_a_snapshot_leaves_the_padding_out(count):
    binary = spv.assemble("OpNop\n" * count + "%a = OpLabel\n%a = OpLabel")
    snapshot = Snapshot(spv.decode(binary + bytes(8)))
    assert len(snapshot.words) == count + 2
    assert (snapshot.position, snapshot.redefinitions) == ({1: count}, [count + 1])
