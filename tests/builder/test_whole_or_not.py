"""A call that fails at any point leaves no trace, in the module or in what is built afterwards."""

import contextlib
import itertools
import random
from unittest import mock

import pytest

import spvtables as spv
from spvtables import Decoration, Op, edit
from tests.support import DATA, programs


class Fault(Exception):
    pass


def failing_first(module, chance, call):
    """Lets `call` fail after a random change, if it makes that many, and then lets it succeed."""
    before = spv.encode(module), list(map(id, module))
    countdown = itertools.count(chance.choice([0, 0, 1, 2, 4, 8]), -1)

    def changed(added, removed):
        spv.Module._changed(module, added, removed)
        if next(countdown) == 0:
            raise Fault

    try:
        with mock.patch.object(module, "_changed", changed):
            return call()
    except Fault:
        assert (spv.encode(module), list(map(id, module))) == before
        return call()


class Unlucky:
    """A Builder whose every call, and the start of every block, is first made to fail."""

    BLOCKS = ("if_", "else_", "switch", "case", "default", "for_range", "while_", "function")

    def __init__(self, builder, module, seed):
        self.builder, self.module, self.chance = builder, module, random.Random(seed)

    def __getattr__(self, name):
        method = getattr(self.builder, name)
        if name in self.BLOCKS:
            return lambda *args, **options: self.block(lambda: method(*args, **options))
        return lambda *args, **options: self.attempt(lambda: method(*args, **options))

    def attempt(self, call):
        return failing_first(self.module, self.chance, call)

    @contextlib.contextmanager
    def block(self, make):
        with contextlib.suppress(Fault), make():
            self.builder.OpTypeStruct()
            raise Fault
        with contextlib.ExitStack() as stack:
            yield self.attempt(lambda: stack.enter_context(make()))


def build(b, seed):
    f32 = b.OpTypeFloat(32)
    b.storage_buffer(
        {"a": b.struct([b.array(f32, 2)]), "b": b.array(f32)}, binding=0, layout="scalar"
    )
    b.built_in(spv.BuiltIn.GlobalInvocationId)
    programs.Writer(b).function(programs.draw(seed))
    module = b.finish(declare=True)
    # The ids of a block that was undone are not used again.
    edit.compact_ids(module)
    return module


@pytest.mark.parametrize("seed", [1, 2, 4, 7])
def test_builder_calls(seed):
    module = spv.Module()
    assert build(Unlucky(spv.Builder(module), module, seed), seed) == build(spv.Builder(), seed)


EDITS = [
    lambda m: edit.remap_bindings(m, shift_sets={0: 3}, move_sets={0: 1}),
    lambda m: edit.set_decoration(m, m.find(Op.Variable)[0].result, Decoration.Restrict),
    lambda m: edit.split_block(m, m.functions()[0].blocks[1].terminator),
    lambda m: edit.replace_uses(m, *m.find(Op.IAdd)[0].ids[1:]),
    lambda m: edit.rename_entry_point(m, "main", "other"),
    lambda m: edit.remove(m, m.find(Op.Source)[0]),
    lambda m: edit.add_instruction(m, spv.Instruction(Op.ModuleProcessed, ("test",))),
    edit.freeze_spec_constants,
    edit.declare_missing,
    edit.remove_unused,
]


@pytest.mark.parametrize("seed", range(8))
def test_edits(seed):
    chance = random.Random(seed)
    module, expected = (spv.load(DATA / "shaders" / "flow.spv") for _ in range(2))
    for change in chance.sample(EDITS, len(EDITS)):
        failing_first(module, chance, lambda: change(module))  # noqa: B023
        change(expected)
        assert module == expected


@pytest.mark.parametrize("change", [edit.compact_ids, edit.strip_debug, edit.strip_nonsemantic])
def test_an_edit_of_everything_is_undone_with_its_block(change):
    module = spv.load(DATA / "shaders" / "resources.spv")
    b, before = spv.Builder(module), spv.encode(module)
    with pytest.raises(Fault), b.function(b.OpTypeVoid()):
        change(module)
        raise Fault
    assert spv.encode(b.finish(declare=False)) == before


def test_a_failed_call_does_not_strand_the_cursor():
    module = spv.load(DATA / "shaders" / "flow.spv")
    b, void = spv.Builder(module), module.find(Op.TypeVoid)[0]
    with b.after(void):
        with pytest.raises(spv.EditError, match="belongs in a function"):
            b.OpMemoryBarrier(spv.Scope.Subgroup, spv.MemorySemantics.SubgroupMemory)
        assert module == spv.load(DATA / "shaders" / "flow.spv")
        struct = b.OpTypeStruct()
    assert module.next(void).result == struct


def test_a_failed_block_comes_back_from_every_place_that_it_went():
    b = programs.library()
    void = b.OpTypeVoid()
    module = b.finish()
    with b.function(void):
        with pytest.raises(Fault), b.if_(b.bool(True)):
            with b.after(module.definition(void)), b.function(void):
                pass
            raise Fault
        b.OpNop()
    assert [len(each.instructions) for each in b.finish(validate=True).functions()] == [5]
