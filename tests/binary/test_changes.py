import random
import sys
import threading

import pytest

import spvtables as spv
from spvtables import Instruction, Op
from tests.support import CLEAN, DATA, binary


def nops(count):
    return spv.Module(Instruction(Op.Nop) for _ in range(count))


@pytest.mark.parametrize("size", [2, 200], ids=["small slice", "large slice"])
def test_a_slice_gets_the_very_objects_that_are_assigned(size):
    module = nops(600)
    before = list(module)
    moved = before[:size]
    module[300 : 300 + size] = [*moved[:-1], moved[0]]
    now = list(module)
    assert all(a is b for a, b in zip(now[300 : 299 + size], moved, strict=False))
    assert now[0] is not moved[0] and now[299 + size] is not moved[0]
    assert now[size - 1] is moved[-1] and now[-1] is before[-1]
    assert len({id(each) for each in now}) == 600


def random_edit(chance, module):
    at, new = chance.randrange(len(module)), Instruction(Op.TypeBool, result_id=module.new_id())
    kind = chance.randrange(6)
    if kind == 0:
        module.insert(at, new)
    elif kind == 1:
        del module[at : at + 2]
    elif kind == 2:
        module[at] = chance.choice([new, module[0]])
    elif kind == 3:
        module[at:] = module[at:][::-1]
    elif kind == 4:
        module.header = module.header.replace(version=(1, 2))
    else:
        with module._transaction():
            module.append(new)


@pytest.mark.parametrize("seed", range(20))
def test_a_failed_transaction_brings_back_the_same_objects(seed):
    chance, module = random.Random(seed), spv.decode(CLEAN)
    for _ in range(seed % 3):
        random_edit(chance, module)
    objects, data, types = list(module), spv.encode(module), module.find(Op.TypeBool)
    with pytest.raises(KeyError), module._transaction():
        for _ in range(8):
            random_edit(chance, module)
        raise KeyError
    assert all(a is b for a, b in zip(module, objects, strict=True))
    assert (spv.encode(module), module.find(Op.TypeBool)) == (data, types)


def test_an_inner_transaction_fails_alone():
    module, undone = nops(1), []
    with module._transaction():
        module.append(Instruction(Op.Return))
        with pytest.raises(KeyError), module._transaction():
            module.clear()
            module._on_undo(undone.append, "inner")
            raise KeyError
    assert ([each.name for each in module], undone) == (["OpNop", "OpReturn"], ["inner"])


def test_the_caller_can_tell_that_uses_may_be_incomplete():
    module = spv.decode(binary((Op.TypeBool, 7), (65000, 7, 8), (Op.Name, 7, 0)))
    assert (module.uses(7), module.possible_uses(7)) == ([module[2]], [module[1]])
    assert module.possible_uses(9) == []
    del module[1]
    assert module.possible_uses(7) == []


def test_a_scope_mark_may_follow_the_terminator():
    text = (DATA / "programs" / "scope-after-return.spvasm").read_text()
    (function,) = spv.decode(spv.assemble(text)).functions()
    assert function.blocks[0].terminator.opcode is Op.Return


def test_dir_survives_names_that_arrive_meanwhile():
    namespace = {"__name__": "package", **{f"__{number}__": 0 for number in range(2000)}}
    names, done = spv._lazy_exports(namespace, {})[1], threading.Event()

    def keep_importing():
        while not done.is_set():
            namespace[f"name{len(namespace)}"] = 0

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    thread = threading.Thread(target=keep_importing)
    thread.start()
    try:
        assert all("__name__" in names() for _ in range(20))
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(interval)
