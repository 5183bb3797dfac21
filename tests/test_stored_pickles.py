import pickle
import pickletools

import pytest

import spvtables as spv
from tests.support import DATA, run_python

SAMPLES = sorted((DATA / "stored").glob("*.pickle"))


def modules_named(value):
    """Protocol 2 writes each class and function as "module name"."""
    operations = pickletools.genops(pickle.dumps(value, 2))
    named = {argument.split()[0] for code, argument, _ in operations if code.name == "GLOBAL"}
    return {name for name in named if name.startswith("spvtables")}


@pytest.fixture(params=SAMPLES, ids=lambda path: path.name)
def stored(request):
    return pickle.loads(request.param.read_bytes())


def test_released_pickles_open_whole(stored):
    module = stored["module"]
    assert stored["header"] == module.header
    assert stored["big-endian module"].header.byte_order == "big"
    assert {each.instruction for each in stored["decorations"]} <= set(module)
    assert all(block.terminator for each in stored["functions"] for block in each.blocks)
    fresh = spv.reflect(module)
    for old, new in zip(stored["interface"].resources, fresh.resources, strict=True):
        assert (old.name, old.set, old.binding, old.kind) == (
            new.name,
            new.set,
            new.binding,
            new.kind,
        )
        assert [(each.name, each.offset, each.type.kind) for each in old.type.members] == [
            (each.name, each.offset, each.type.kind) for each in new.type.members
        ]
    assert stored["requirements"].missing == []
    assert all(repr(value) for value in stored.values())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_they_open_before_the_package_is_imported(path):
    code = f"import pickle; print(len(pickle.load(open({str(path)!r}, 'rb'))))"
    assert run_python("-c", code, text=True, check=True).stdout == "15\n"


def test_new_pickles_name_public_paths_only(stored):
    assert [name for name in modules_named(stored) if "._" in name] == []
    again = pickle.loads(pickle.dumps(stored))
    for key in ("module", "big-endian module", "header", "instructions", "functions", "fields"):
        assert again[key] == stored[key]


@pytest.mark.parametrize("times_pickled_again", [0, 1])
def test_a_stored_builder_goes_on(times_pickled_again):
    stored = pickle.loads((DATA / "stored" / "format-1.builder.pkl").read_bytes())
    for _ in range(times_pickled_again):
        stored[0].OpName(stored[1], "real")
        assert modules_named(stored) == {"spvtables"}
        stored = pickle.loads(pickle.dumps(stored))
    b, float_type, later = stored
    assert b.OpTypeFloat(32) == float_type
    with pytest.raises(spv.EditError, match="later"):
        b.finish()
    b.OpLabel(result_id=later)
    b.OpReturn()
    b.OpFunctionEnd()
    assert len(b.finish().functions()[0].blocks) == 2
