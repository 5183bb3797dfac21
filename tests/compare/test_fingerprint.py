import random

import pytest

import spvtables as spv
from spvtables import fingerprint
from tests.support import DATA, EDGES, SHADERS, binary, module_of, run_python
from tests.support.alike import ALIKE
from tests.support.differing import one_instruction_mutants, renumbered, shuffled, without_debug

MODULES = {path.name: path.read_bytes() for path in (*SHADERS, DATA / "sources" / "moved-gVS.spv")}
MODULES |= {name: make(6) for name, make in ALIKE.items()}


@pytest.mark.parametrize("name", MODULES)
def test_numbers_order_and_debug_information_do_not_count(name):
    module, chance = spv.decode(MODULES[name]), random.Random(name)
    disguised = [renumbered(shuffled(without_debug(module), chance), chance) for _ in range(3)]
    assert set(map(fingerprint, disguised)) == {fingerprint(module)}
    assert spv.encode(module) == MODULES[name]


@pytest.mark.parametrize("path", SHADERS[:4], ids=lambda path: path.name)
def test_it_differs_just_where_diff_does(path):
    data = path.read_bytes()
    for mutant, said, _, _ in one_instruction_mutants(data, random.Random(1), 20):
        is_same = spv.diff(data, mutant, ignore_debug=True).same
        assert (fingerprint(mutant) == fingerprint(data)) == is_same, said


def test_rings_that_look_alike_from_nearby_are_told_apart():
    def rings(*successors):
        return module_of(" ".join(f"%{a} = OpTypeStruct %{b}" for a, b in enumerate(successors, 1)))

    assert fingerprint(rings(2, 3, 1, 5, 6, 4)) != fingerprint(rings(2, 3, 4, 5, 6, 1))


def test_the_version_counts_and_so_does_an_id_that_an_unknown_instruction_may_hold():
    def unknown(void, boolean, **header):
        types = (spv.Op.TypeVoid, void), (spv.Op.TypeBool, boolean)
        return fingerprint(binary(*types, (60000, 1), **header))

    assert unknown(1, 2) == unknown(1, 3)
    assert len({unknown(1, 2), unknown(2, 1), unknown(1, 2, version=0x10000)}) == 3


def test_it_is_the_same_in_every_process():
    paths = [SHADERS[0], *EDGES]
    code = "import sys, spvtables as s; [print(s.fingerprint(s.load(p))) for p in sys.argv[1:]]"
    printed = run_python("-c", code, *paths, text=True, check=True, env={"PYTHONHASHSEED": "7"})
    assert printed.stdout.split() == [fingerprint(path.read_bytes()) for path in paths]
