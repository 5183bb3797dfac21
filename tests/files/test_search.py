import random

import pytest

import spvtables as spv
from spvtables import Op
from tests.support import CLEAN, DATA, EDGES, MAGIC, SHADERS, binary

BIG = (DATA / "forms" / "same-module" / "big-endian.spv").read_bytes()


def found(blob):
    return [spv.encode(module) for module in spv.find_modules(blob)]


def test_modules_in_a_row():
    modules = [path.read_bytes() for path in EDGES + SHADERS if path.name != "trailing-zeros.spv"]
    assert found(b"".join(modules)) == modules


@pytest.mark.parametrize("seed", range(10))
def test_modules_among_other_data(seed):
    chance = random.Random(seed)
    modules = [BIG, *(path.read_bytes() for path in [*SHADERS, DATA / "edges" / "nan32.spv"])]
    fillers = [b"", bytes(7), b"\0\0\1\0", CLEAN[:4], CLEAN[:8] + bytes(20), chance.randbytes(301)]
    blob = b"".join(chance.choice(fillers) + each for each in modules) + chance.randbytes(99999)
    assert found(blob) == modules


@pytest.mark.parametrize("length", [100, 402, 600, 736])
def test_a_module_that_is_cut_short_is_left_out(length):
    assert found(CLEAN[:length] + BIG) == [BIG]


def test_a_constant_that_looks_like_a_header():
    module = binary((Op.TypeInt, 1, 64, 0), (Op.Constant, 1, 2, MAGIC, 0x10000), (Op.TypeBool, 3))
    assert found(b"x" + module) == [module]


def test_several_arrays():
    header = spv.to_c_array(CLEAN, name="a") + spv.to_c_array(BIG, name="b")
    assert found(header.encode()) == [CLEAN, CLEAN]
    assert found(b"no module here") == found(b"") == []


def test_unknown_content_between_functions_and_a_cut_in_the_second():
    function = [(Op.Function, 1, 2, 1 << 30, 1), (Op.FunctionEnd,)]
    module = binary((Op.TypeVoid, 1), *function, (60000, 7), *function, bound=2)
    assert found(b"x" + module + b"trailer") == [module]
    assert found(module[:-16]) == []
