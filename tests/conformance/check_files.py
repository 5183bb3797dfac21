"""Every given binary and assembly file, against the reference."""

import random

import pytest

import spvtables as spv
from tests.conformance import reference
from tests.conformance.comparing import OPTIONS, compare_assembly, compare_disassembly, or_refusal
from tests.support import DATA, rebuilt
from tests.support.viewing import check_view

BINARIES = reference.inputs("*.spv")
TEXTS = reference.inputs("*.spvasm")
RANDOM_COMBINATIONS = 4


def decoded(path):
    data = reference.binary_of(path)
    module = data and or_refusal(spv.decode, data)
    if data is None or module is None or isinstance(module, bytes):
        assert not data or reference.disassemble(data) is None, "only the reference reads it"
        pytest.skip("neither we nor the reference read it")
    return data, module


@pytest.mark.parametrize("path", BINARIES + TEXTS, ids=str)
def test_codec(path):
    data, module = decoded(path)
    assert spv.encode(module) == data
    module[:] = list(module)
    assert spv.encode(module) == data, "the instructions do not add up to the input"
    exact = spv.disassemble(data, exact=True)
    assert spv.assemble(exact, exact=True) == data
    # i16-not-extended has bits that no typed value holds.
    if reference.disassemble(data) is not None and path.name != "i16-not-extended.spv":
        assert [each.problem for each in module if each.problem] == []
        assert rebuilt(module) == list(module)
        if DATA not in path.parents:
            again = reference.assemble(exact, "--preserve-numeric-ids", "--target-env", "spv1.6")
            assert again and spv.decode(again)[:] == module[:], "spirv-as misreads the exact text"


@pytest.mark.parametrize("path", BINARIES + TEXTS, ids=str)
def test_views(path):
    for instruction in decoded(path)[1]:
        check_view(instruction)


@pytest.mark.parametrize("path", BINARIES + TEXTS, ids=str)
def test_disassembly(path):
    data, _ = decoded(path)
    chance = random.Random(path.name)
    combinations = [(), *((flag,) for flag in OPTIONS), tuple(OPTIONS.keys() - {"--no-color"})]
    combinations += [
        chance.sample(list(OPTIONS), chance.randint(2, 7)) for _ in range(RANDOM_COMBINATIONS)
    ]
    for flags in combinations:
        compare_disassembly(data, flags)


def test_every_combination_of_flags():
    data = (DATA / "shaders" / "flow.spv").read_bytes()
    for subset in range(1 << len(OPTIONS)):
        compare_disassembly(data, [flag for bit, flag in enumerate(OPTIONS) if subset >> bit & 1])


@pytest.mark.parametrize("path", BINARIES + TEXTS, ids=str)
def test_assembly(path):
    if path in TEXTS:
        texts = [reference.text_of(path)]
    else:
        flag_sets = [(), ("--raw-id", "--offsets", "--comment")]
        texts = filter(
            None, (reference.disassemble(path.read_bytes(), *each) for each in flag_sets)
        )
    for text in texts:
        for target_env, preserve in (
            (None, False),
            (None, True),
            ("spv1.6", False),
            ("vulkan1.0", True),
        ):
            compare_assembly(text, target_env=target_env, preserve=preserve, what=path.name)
