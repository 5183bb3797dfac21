"""Each specialised reader, printer and encoder gives what the general path gives."""

import itertools
import random

import pytest

import spvtables as spv
from spvtables import Op
from spvtables._binary.operands.layouts import layout_of
from spvtables._generated.choices import CHOICES
from spvtables._generated.layouts import LAYOUTS
from tests.support import binary, general_paths

LEADS = {"plain": 0, "result": 1, "typed": 2}


def instances(opname, row, chance, results):
    """Instructions of one row of the table, among them one for each value of each enumerant."""
    word_count, step, shape, choices = row
    opening, *parts = shape.split("_")
    codes = "".join(parts[:-2] if step else parts)
    values = [list(CHOICES[choice]) for choice in choices]
    lengths = [word_count + step * times for times in (0, 7, 70)] if step else [word_count]
    for length, turn in itertools.product(lengths, range(max(map(len, values), default=1))):
        enumerants = iter(each[turn % len(each)] for each in values)
        lead = [chance.randrange(1, 9), next(results)][2 - LEADS[opening] :]
        operands = [
            next(enumerants) if code == "e" else chance.randrange(1, 99)
            for code in codes.ljust(length - 1 - len(lead), "i")
        ]
        yield spv.grammar.instruction(opname).opcode, *lead, *operands


def test_every_layout_agrees_with_the_general_path():
    chance, results = random.Random(0), itertools.count(100)
    instructions = [
        instruction
        for opname, rows in LAYOUTS.items()
        for row in rows
        for instruction in instances(opname, row, chance, results)
        if instruction[0] != Op.TypeFloat  # The assembler holds its width against its encoding.
    ]
    data = binary(*instructions, bound=next(results))
    assert not any(each.problem for each in spv.decode(data))
    general_paths.assert_readers_agree(data)
    general_paths.assert_printers_agree(data)
    text = spv.disassemble(data, friendly_names=False)
    general_paths.assert_encoders_agree(text)
    assert spv.assemble(text, preserve_numeric_ids=True)[20:] == data[20:]


@pytest.mark.parametrize(
    ("opname", "word_count", "shape"),
    [
        ("OpLoad", 6, "typed_ien"),
        ("OpLoad", 3, None),
        ("OpPhi", 7, "typed_iiii"),
        ("OpPhi", 41, "typed_more_i"),
        ("OpPhi", 42, None),
        ("OpName", 3, None),
    ],
)
def test_the_shape_follows_the_length(opname, word_count, shape):
    assert (layout_of(opname, word_count) or [None])[0] == shape
