import random
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import spvtables as spv
from spvtables import Decoration, Id, Instruction, Op
from tests.support import CLEAN, DATA, binary, lines_of, module_of


def undef(type_id, result_id):
    return Instruction(Op.Undef, type_id=type_id, result_id=result_id)


def many_nops(count):
    nop = Instruction(Op.Nop)
    return spv.encode(spv.Module()) + spv.encode(spv.Module([nop]))[20:] * count


def test_decoding_makes_no_instructions_until_one_is_asked_for():
    data = many_nops(20_000)
    spv.decode(data)
    tracemalloc.start()
    try:
        module = spv.decode(data)
        assert (len(module), spv.encode(module)) == (20_000, data)
        # Only the free-threaded build copies the words.
        copies = 0 if getattr(sys, "_is_gil_enabled", lambda: True)() else 1
        assert tracemalloc.get_traced_memory()[1] < (copies + 1) * len(data)
    finally:
        tracemalloc.stop()
    identities = [id(each) for each in module]
    assert len(set(identities)) == 20_000
    assert [id(module[at]) for at in range(len(module))] == identities


def test_threads_that_read_a_new_module_at_once_get_the_same_objects():
    module, barrier = spv.decode(many_nops(50_000)), threading.Barrier(4)

    def last(_):
        barrier.wait()
        return module[-1]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(last, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert [each is module[-1] for each in found] == [True] * 4


def test_a_module_lets_go_of_what_was_removed():
    nop = Instruction(Op.Nop)
    references = sys.getrefcount(nop)
    module = spv.Module([nop])
    module.remove(nop)
    assert sys.getrefcount(nop) == references


def test_anchors_go_by_identity():
    module = module_of("OpNop OpNop OpNop")
    first, second, third = module
    assert module.index(third) == 2
    module.insert_after(second, Instruction(Op.Return))
    module.remove(third)
    assert lines_of(module) == ["OpNop", "OpNop", "OpReturn"]
    assert (module.previous(first), module.next(first) is second) == (None, True)
    assert third in module
    with pytest.raises(spv.EditError, match="identity"):
        module.remove(third)
    with pytest.raises(TypeError):
        module.append("OpNop")


def test_one_object_in_two_places_becomes_two():
    module, nop = module_of("OpReturn OpKill"), Instruction(Op.Nop)
    added = [module.insert_before(each, nop) for each in module]
    assert [module.index(each) for each in added] == [0, 2]


def test_swapping_keeps_both_objects():
    module = module_of("OpReturn OpNop OpKill")
    before = list(module)
    module.reverse()
    assert [module.index(each) for each in before] == [2, 1, 0]


def test_a_loop_sees_the_module_as_it_was():
    module, seen = module_of("OpReturn OpNop OpKill"), []
    for each in module:
        seen.append(each.name)
        module.clear()
        module.append(Instruction(Op.NoLine))
    assert seen == ["OpReturn", "OpNop", "OpKill"]


def test_the_bound_rises_only_when_needed():
    module = spv.load(DATA / "edges" / "ids.spv")
    assert (module.new_id(), module.new_id(), module.header.bound) == (50, 51, 50)
    module.append(undef(1, 49))
    assert spv.read_header(spv.encode(module)).bound == 50
    module.append(undef(1, 70))
    assert (spv.read_header(spv.encode(module)).bound, module.new_id()) == (71, 71)
    module.pop()
    assert spv.read_header(spv.encode(module)).bound == 50


def test_ids_above_the_bound():
    module = spv.decode(binary((Op.TypeVoid, 9), bound=2))
    module.append(Instruction(Op.Nop))
    assert (module.header.bound, module.new_id()) == (2, 10)
    with pytest.raises(spv.EditError, match="compact_ids"):
        spv.decode(binary(bound=0xFFFFFFFF)).new_id()


def test_random_edits_match_a_list():
    chance = random.Random(0)
    model = [undef(chance.randint(1, 9), id) for id in range(10, 700)]
    module = spv.Module(model)
    for step in range(2500):
        new, at = undef(chance.randint(1, 9), 1000 + step), chance.randrange(min(len(model), 300))
        action = chance.choice(
            ["after", "before", "insert", "replace", "set", "remove"]
            if step < 1500
            else ["remove", "remove", "after"]
        )
        if action == "after":
            model.insert(at + 1, module.insert_after(model[at], new))
        elif action == "before":
            model.insert(at, module.insert_before(model[at], new))
        elif action == "insert":
            module.insert(-at, new), model.insert(-at, new)
        elif action == "replace":
            model[at] = module.replace(model[at], new)
        elif action == "set":
            module[at] = model[at] = new
        else:
            gone = model.pop(at)
            module.remove(gone)
            assert module.definition(gone.result) is None
        if step % 50 == 0:
            assert module.uses(3) == [each for each in model if each.type == 3]
            assert module.find(Op.Undef) == list(module) == model
            assert [module.index(each) for each in model[::40]] == list(range(0, len(model), 40))
            assert [module.next(each) for each in model] == [*model[1:], None]
            assert module.definition(model[at - 1].result) is module[at - 1]


def test_names_and_decorations():
    module = module_of(
        """OpName %1 "block" OpMemberName %1 1 "second"
        OpDecorateString %1 UserSemantic "A" OpMemberDecorate %1 0 Offset 4
        OpDecorate %2 Flat %2 = OpDecorationGroup OpGroupDecorate %2 %3 %1 OpGroupMemberDecorate %2 %3 0 %1 1"""
    )
    assert [module.name_of(1, member=each) for each in (None, 0, 1)] == ["block", None, "second"]
    assert [(each.decoration, each.operands, each.member) for each in module.decorations(1)] == [
        (Decoration.UserSemantic, ("A",), None),
        (Decoration.Offset, (4,), 0),
        (Decoration.Flat, (), None),
        (Decoration.Flat, (), 1),
    ]
    module.remove(module[0])
    assert module.name_of(1) is None


def test_functions_and_blocks():
    declaration, kernel = spv.load(DATA / "shaders" / "kernel.spv").functions()
    assert (declaration.blocks, len(kernel.parameters)) == ((), 1)
    assert [block.terminator.opcode for block in kernel.blocks] == [Op.Return]
    assert kernel.instructions[-1].opcode == Op.FunctionEnd


def test_look_ups():
    module = spv.decode(CLEAN)
    assert repr(module) == "<Module: SPIR-V 1.0, 48 instructions, bound 32>"
    found = module.find(Op.Variable, Op.Capability)
    assert [each.name for each in found] == ["OpCapability", "OpVariable", "OpVariable"]
    assert module.definition(module.type_of(Id(9))).opcode == Op.TypePointer
    assert module.format(found[1]) == "%c = OpVariable %_ptr_Output_v4float Output"
    module.replace(module.uses(9)[1], Instruction(Op.Name, (Id(9), "new")))
    assert module.format(found[1]).startswith("%new = ")
    with pytest.raises(spv.UnknownNameError):
        module.find(Decoration.Binding)


def test_slices_behave_as_in_a_list():
    model = [undef(1, id) for id in range(2, 300)]
    module = spv.Module(model)
    for number, part in enumerate([slice(5, 6), slice(9, 3), slice(-2, None), slice(0, 200)]):
        model[part] = module[part] = [undef(1, 1000 + 2 * number + step) for step in (0, 1)]
        assert (list(module), module.header.bound) == (model, 1002 + 2 * number)
    del model[::-3], module[::-3]
    assert list(module) == model


def test_an_instruction_is_no_id():
    module = spv.decode(CLEAN)
    with pytest.raises(TypeError, match="result"):
        module.uses(module[1])
