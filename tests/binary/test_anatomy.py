from itertools import chain

import pytest

import spvtables as spv
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.operands.anatomy import Anatomy, anatomy_of
from spvtables._binary.words.strings import string_words


def import_of(name):
    words = (1, *string_words(name))
    return (len(words) + 1 << 16 | spv.Op.ExtInstImport, *words)


def test_a_known_import_does_not_vouch_for_another_of_its_length():
    for _ in range(2):
        assert anatomy_of(import_of("GLSL.std.450")).problem is None
        assert "GLSL.std.451" in anatomy_of(import_of("GLSL.std.451")).problem


@pytest.mark.parametrize("copies", [1, 6])
def test_instructions_are_sorted_as_each_alone_would_be(copies):
    lines = [
        'OpName %f "ab"',
        'OpName %f "abcde"',
        "OpDecorate %f Location 1",
        "OpDecorate %f BuiltIn Position",
        "%a{0} = OpConstant %f 1",
        "%b{0} = OpConstant %d !1",
        "%c{0} = OpConstant %d 1",
        "%d{0} = OpExtInst %f %glsl Sin %a0",
        "%e{0} = OpExtInst %f %glsl Cos %a0",
        "%f{0} = OpExtInst %f %cl asinh %a0",
    ]
    text = """%glsl = OpExtInstImport "GLSL.std.450" %cl = OpExtInstImport "OpenCL.std"
        %f = OpTypeFloat 32 %d = OpTypeFloat 64 """
    text += " ".join(line.format(number) for number in range(copies) for line in lines)
    # Only the second time are the anatomies known.
    for _ in range(2):
        snapshot = Snapshot(spv.decode(spv.assemble(text)))
        assert sorted(chain(*snapshot.alike.values())) == list(range(len(snapshot.words)))
        for anatomy, indices in snapshot.alike.items():
            assert indices == sorted(indices)
            for words in (snapshot.words[index] for index in indices):
                alone = Anatomy(words, snapshot.context(words))
                for name in ("problem", "enumerants", "ext_set", "ext_number", "ids", "literals"):
                    assert getattr(anatomy, name) == getattr(alone, name)
