from random import Random

import pytest

import spvtables as spv
from tests.support import DATA, SHADERS, module_of, run_python
from tests.support.alike import ALIKE
from tests.support.differing import renumbered, without_debug

PATHS = [*SHADERS, DATA / "compare" / "lights.spv", DATA / "edges" / "rich-debug-info.spv"]
MODULES = {path.name: spv.load(path) for path in [*PATHS, DATA / "edges" / "names.spv"]}
MODULES |= {name: spv.decode(make(20)) for name, make in ALIKE.items()}


def text_of(module, **options):
    return spv.disassemble(module, stable_names=True, **options)


@pytest.mark.parametrize("name", MODULES)
@pytest.mark.parametrize("prepare", [spv.Module.copy, without_debug])
def test_the_text_ignores_numbers_and_assembles(name, prepare):
    module = prepare(MODULES[name])
    twin = renumbered(module, Random(1))
    assert text_of(module, header=False) == text_of(twin, header=False)
    again = spv.decode(spv.assemble(text_of(twin)))
    spv.edit.compact_ids(again), spv.edit.compact_ids(module)
    assert again[:] == module[:]


def test_names_are_the_same_in_every_run():
    """Users keep these texts in their history, so a change of the names is one of the format."""
    path = DATA / "shaders" / "flow.spv"
    result = run_python("-m", "spvtables", "dis", "--stable-names", path, text=True)
    assert result.stdout == (DATA / "compare" / "flow.stable.txt").read_text()


def test_names_from_the_module_stay_distinct_and_are_no_numbers():
    module = module_of(
        'OpName %1 "7" OpName %2 "a b" OpName %3 "a.b" %4 = OpTypeBool '
        "%1 = OpUndef %4 %2 = OpUndef %4 %3 = OpUndef %4 %5 = OpUndef %9"
    )
    names = [line.split()[0] for line in text_of(module).splitlines() if " = " in line]
    assert (
        len(set(names)) == 5 and names[:2] == ["%bool", "%_7"] and "%undefined" in text_of(module)
    )


def test_exact_text_keeps_its_numbers():
    module = MODULES["lights.spv"]
    assert text_of(module, exact=True) == spv.disassemble(module, exact=True)
