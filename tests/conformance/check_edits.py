"""Whatever spirv-val accepts, it still accepts after each edit and after a pass of the Builder."""

import random

import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.conformance import reference

MODULES = reference.inputs("*.spv") + reference.inputs("*.spvasm")
# The oldest Vulkan that takes each version of SPIR-V.
VULKAN = {0: "1.0", 1: "1.1", 2: "1.1", 3: "1.1", 4: "1.1spv1.4", 5: "1.2", 6: "1.3"}
MOST_PLACES = 300


def some(items):
    return random.Random(0).sample(items, min(len(items), MOST_PLACES))


def blocks_of(module):
    return [block for function in module.functions() for block in function.blocks]


def split_everywhere(module, env):
    for instruction in some([each for block in blocks_of(module) for each in block.instructions]):
        try:
            edit.split_block(module, instruction)
        except spv.EditError as error:
            assert any(each in str(error) for each in ("start", "does not stand in a block"))


def remove_what_may_go(module, env):
    """Without a result, an instruction is the caller's to judge: it may be a needed mode."""
    for instruction in reversed(some([each for each in module if each.result_id])):
        if module.definition(instruction.result) is instruction:
            try:
                edit.remove(module, instruction)
            except spv.EditError:
                continue


def declare_again(module, env):
    for instruction in module.find(Op.Capability, Op.Extension):
        module.remove(instruction)
    edit.declare_missing(module)


def count_blocks(module, env):
    """The pass of examples/count_blocks.py, with an `if_` at the end of every block."""
    blocks = blocks_of(module)
    b = spv.Builder(module, check=True)
    u32 = b.OpTypeInt(32, 0)
    counts = b.storage_buffer([b.array(u32, len(blocks) + 1)], set=31, binding=0)
    for number, block in enumerate(blocks):
        with b.before(block.terminator):
            counter, one = b.access(counts, 0, number), b.constant(u32, 1)
            before = b.OpAtomicIAdd(u32, counter, spv.Scope.Device, spv.MemorySemantics.None_, one)
            with b.if_(b.OpIEqual(b.OpTypeBool(), before, one)):
                b.store(b.access(counts, 0, len(blocks)), number)
    b.finish(declare=True)


def loops_in_the_middle(module, env):
    b = spv.Builder(module, check=True)
    u32 = b.OpTypeInt(32, 0)
    for block in some(blocks_of(module)):
        with b.after(block.instructions[(block.instructions.index(block.terminator) - 1) // 2]):
            total = b.carry(0, type=u32)
            with b.for_range(4) as i, b.switch(i):
                with b.case(1):
                    b.continue_()
                with b.default():
                    total.value = b.OpIAdd(u32, total.value, i)
    b.finish()


EDITS = {
    "remove_unused": lambda module, env: edit.remove_unused(module),
    "keep_resources": lambda module, env: edit.remove_unused(module, keep_resources=True),
    "freeze_spec_constants": lambda module, env: edit.freeze_spec_constants(module),
    "strip_nonsemantic": lambda module, env: edit.strip_nonsemantic(module),
    "shift": lambda module, env: edit.remap_bindings(module, shift_kinds={"t": 100, "u": 200}),
    **{
        each.__name__: each
        for each in (
            split_everywhere,
            remove_what_may_go,
            declare_again,
            count_blocks,
            loops_in_the_middle,
        )
    },
}


@pytest.mark.parametrize("path", MODULES, ids=str)
def test_a_valid_module_stays_valid(path):
    data = reference.binary_of(path)
    if not data or not reference.is_valid(data):
        pytest.skip("spirv-val refuses it")
    original = spv.decode(data)
    env = f"vulkan{VULKAN[original.header.version[1]]}"
    flags = ("--target-env", env)
    if not reference.is_valid(data, *flags):
        env, flags = None, ()
    judged, broken = {data}, []
    for name, change in EDITS.items():
        module = original.copy()
        change(module, env)
        result = spv.encode(module)
        if result not in judged and not reference.is_valid(result, *flags):
            broken.append(name)
        judged.add(result)
    assert broken == []
