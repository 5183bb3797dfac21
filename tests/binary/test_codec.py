import array
import copy
import pickle
import struct

import pytest

import spvtables as spv
from spvtables import Op
from tests.support import CLEAN, DATA, EDGES, MAGIC, SHADERS, binary, rebuilt, words_of


@pytest.mark.parametrize("path", SHADERS + EDGES, ids=lambda path: path.name)
def test_every_byte_comes_back(path):
    data = path.read_bytes()
    module = spv.decode(data)
    assert spv.encode(module) == data
    module[:] = [pickle.loads(pickle.dumps(each)) for each in spv.iter_instructions(data)]
    assert spv.encode(module) == data
    for twin in (
        copy.copy(module),
        copy.deepcopy(module),
        pickle.loads(pickle.dumps(spv.decode(data))),
    ):
        assert twin == module
        assert spv.encode(twin) == data


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_typed_operands_rebuild_the_words(path):
    module = spv.load(path)
    assert [each.problem for each in module] == [None] * len(module)
    assert rebuilt(module) == list(module)


@pytest.mark.parametrize(
    "convert",
    [
        bytearray,
        memoryview,
        words_of,
        lambda data: array.array("I", data),
        lambda data: array.array("Q", words_of(data)),
    ],
)
def test_input_forms(convert):
    assert spv.encode(spv.decode(convert(CLEAN))) == CLEAN
    assert spv.read_header(convert(CLEAN)) == spv.read_header(CLEAN[:20])


def test_a_mutable_input_is_not_shared():
    data = bytearray(CLEAN)
    module = spv.decode(data)
    data[:] = b""
    assert module[0].operands == (spv.Capability.Shader,)


@pytest.mark.parametrize("wrong", ["text", 7, None, [1.5]])
def test_wrong_types(wrong):
    with pytest.raises(TypeError):
        spv.decode(wrong)


def test_header():
    header = spv.read_header(CLEAN)
    assert (header.version, header.generator, header.bound, header.schema) == (
        (1, 0),
        0x8000B,
        32,
        0,
    )
    odd = spv.read_header(binary(version=0x01010203))
    assert odd.replace(bound=5).words[1:4] == (0x01010203, 0, 5)
    assert odd.replace(version=(1, 3)).words[1] == 0x10300
    with pytest.raises(spv.EncodeError, match="bound"):
        header.replace(bound=-1)


def test_big_endian():
    module = spv.load(DATA / "edges" / "big-endian-import.spv")
    assert module.find(Op.ExtInstImport)[0].operands == ("GLSL.std.450",)
    little = spv.decode(CLEAN)
    little.header = little.header.replace(byte_order="big")
    assert spv.encode(little) == (DATA / "forms/same-module/big-endian.spv").read_bytes()


@pytest.mark.parametrize(
    ("data", "offset", "index", "message"),
    [
        (b"", 0, None, "empty"),
        (CLEAN[:12], 12, None, "inside the header"),
        (b"\x7fELF" * 9, 0, None, "magic number"),
        (CLEAN + b"\n", 740, None, "whole number of words"),
        (CLEAN[:700], 676, 42, "OpCompositeConstruct .* by 1 word"),
        (CLEAN + CLEAN, 740, 48, "second module starts at byte 740"),
        (CLEAN + bytes(8) + CLEAN, 740, 48, "second module starts at byte 748"),
        (binary((Op.Nop,)) + struct.pack("<2I", 0, 1), 24, 1, "word count is 0"),
        (binary() + struct.pack("<I", MAGIC) + bytes(4 * 1826), 20, 0, "second module"),
        ([MAGIC, 1 << 32], 4, None, "32-bit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_framing(data, offset, index, message):
    for read in (spv.decode, spv.disassemble, lambda given: list(spv.iter_instructions(given))):
        with pytest.raises(spv.DecodeError, match=message) as raised:
            read(data)
        assert (raised.value.offset, raised.value.index) == (offset, index)


def test_streaming_yields_up_to_the_fault():
    stream = spv.iter_instructions(CLEAN[:700])
    assert [next(stream).offset for _ in range(3)] == [20, 28, 52]


@pytest.mark.parametrize(
    ("instruction", "operands", "problem"),
    [
        ((60000, 1, 2), (1, 2), "unknown opcode 60000"),
        ((Op.Decorate, 1, 60000, 5), (spv.Id(1), 60000, 5), "unknown Decoration 60000"),
        (
            (Op.Store, 1, 2, 1 << 30 | 2, 4),
            (spv.Id(1), spv.Id(2), 1 << 30 | 2, 4),
            "bits 0x40000000",
        ),
        ((Op.TypeVoid, 1, 5), (5,), "operands end after 2"),
        ((Op.Store, 1), (spv.Id(1),), "an id (Object) is expected"),
        ((Op.Load, 1), (1,), "before its result"),
        ((Op.Name, 1, 0x61616161), (spv.Id(1), 0x61616161), "no end"),
        ((Op.Constant, 1, 2, 3), (3,), "%1 is not an earlier"),
        ((Op.ExtInst, 1, 2, 3, 4, 5), (spv.Id(3), 4, 5), "OpExtInstImport"),
        ((Op.Phi, 1, 2, 3), (spv.Id(3),), "last id"),
    ],
)
def test_what_is_not_understood_is_kept(instruction, operands, problem):
    (decoded,) = spv.decode(binary(instruction))
    assert repr(decoded.operands) == repr(operands)
    assert problem in decoded.problem
    assert decoded.replace(operands=decoded.operands) == decoded


def test_a_later_type_is_not_used():
    module = spv.decode(
        binary((Op.Constant, 1, 2, 3), (Op.TypeFloat, 1, 32), (Op.Constant, 1, 3, 0))
    )
    assert [each.problem is None for each in module] == [False, True, True]


def test_size_limit():
    with pytest.raises(spv.DecodeError, match="max_size"):
        spv.decode(CLEAN, max_size=739)
    assert len(spv.decode(CLEAN, max_size=740)) == 48
