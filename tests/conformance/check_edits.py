"""Whatever spirv-val accepts, it still accepts after each edit and after a pass of the Builder."""

import os
import random
from contextlib import suppress
from functools import cache

import pytest

import spvtables as spv
from spvtables import Op, edit
from tests.conformance import reference
from tests.support import random_edits
from tests.support.random_edits import flags_for, vulkan_for
from tests.support.rule_cases import VALID_FILES, options_of, valid_module
from tests.support.version_cases import CASES

MODULES = reference.inputs("*.spv") + reference.inputs("*.spvasm")
COMPUTE_CASES = [each for each in MODULES if each.parent.name == "vulkan-cts"]
MOST_PLACES = 300
SEED = int(os.environ.get("SPVTABLES_SEED", "1"))
# Takes every module through every pair of versions, and not a sample.
EVERYTHING = bool(os.environ.get("SPVTABLES_EVERYTHING"))


def some(items, most=MOST_PLACES):
    return random.Random(0).sample(items, min(len(items), most))


def blocks_of(module):
    return [block for function in module.functions() for block in function.blocks]


def split_everywhere(module, env):
    for instruction in some([each for block in blocks_of(module) for each in block.instructions]):
        try:
            edit.split_block(module, instruction)
        except spv.EditError as error:
            assert any(each in str(error) for each in ("start", "does not stand in a block"))


def remove_what_may_go(module, env):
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
    _, env = flags = vulkan_for(original.header.version)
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


SAMPLE = MODULES if EVERYTHING else some(MODULES, 150)


@cache
def judged(path):
    data = valid_module(path)[0] if path in VALID_FILES else reference.binary_of(path)
    return data, flags_for(spv.decode(data), reference.is_valid) if data else None


def valid_one(path):
    """The module, and the flags with which spirv-val accepts it."""
    data, flags = judged(path)
    if flags is None:
        pytest.skip("spirv-val refuses it")
    return spv.decode(data), flags


@pytest.mark.parametrize("path", [*VALID_FILES, *SAMPLE], ids=str)
def test_a_random_edit_raises_or_leaves_it_valid(path):
    module, flags = valid_one(path)
    chance = random.Random(f"{SEED} {path.name}")
    for call in random_edits.results(module, chance, 16 if len(module) < 2000 else 2):
        assert reference.is_valid(spv.encode(module), *flags), (SEED, call)


VERSIONS = [(1, minor) for minor in range(7)]
# What a refusal may name. All else has an older spelling.
TOO_NEW = (
    "OpGroupNonUniform OpPtrEqual OpPtrNotEqual OpPtrDiff SPV_EXT_mesh_shader SPV_KHR_ray_ "
    "SPV_KHR_vulkan_memory_model SPV_KHR_workgroup_memory_explicit_layout SPV_QCOM_ SPV_NV_ "
    "GroupNonUniform TaskPayloadWorkgroupEXT NamedBarrier OpExecutionModeId"
).split()


@pytest.mark.parametrize("path", [*VALID_FILES, *SAMPLE], ids=str)
def test_every_version_is_valid_or_refused_by_name(path):
    original, flags = valid_one(path)
    if any(
        e.rule == "unsupported-capability"
        for e in spv.validate(original, **options_of(flags)).warnings
    ):
        flags = []  # It passed only because vulkan1.1spv1.4 has no list of capabilities.
    chance, verdicts = random.Random(f"{SEED} {path.name}"), {}

    def moved(module, version):
        try:
            edit.set_version(module := module.copy(), version)
        except spv.EditError as error:
            assert any(each in str(error) for each in TOO_NEW), error
            assert version < original.header.version
            return None
        # A module for Vulkan 1.1 may rely on the layout that came with it.
        relaxed = ["--relax-block-layout"] * (original.header.version > (1, 0))
        own = [*vulkan_for(version), *flags[2:], *relaxed] if flags else []
        if (data := spv.encode(module)) not in verdicts:
            verdicts[data] = reference.is_valid(data, *own)
        assert (module.header.version, verdicts[data]) == (version, True)
        return module

    for first in VERSIONS if EVERYTHING else chance.sample(VERSIONS, 3):
        if between := moved(original, first):
            for second in VERSIONS if EVERYTHING else [chance.choice(VERSIONS)]:
                moved(between, second)


@pytest.mark.parametrize("case", [e for e in CASES if not e.refusal], ids=lambda e: e.title)
def test_the_stored_cases_of_versions(case):
    flags = flags_for(module := case.module(), reference.is_valid)
    assert flags is not None
    edit.set_version(module, case.new)
    assert reference.is_valid(spv.encode(module), *(vulkan_for(case.new) if flags else ()))


@pytest.mark.parametrize("path", some(COMPUTE_CASES, 40), ids=lambda path: path.stem)
def test_another_version_computes_the_same(path):
    original = spv.load(path)
    edit.set_version(moved := original.copy(), (1, 6))
    try:
        assert spv.compare_runs(original, moved).same
    except spv.SpirvError:
        pytest.skip("it does not end on made-up inputs")
    with suppress(spv.EditError):
        edit.set_version(moved, (1, 0))
    assert spv.compare_runs(original, moved).same


def has_several_entry_points(path):
    if path.suffix == ".spvasm":
        return reference.text_of(path).count("OpEntryPoint") > 1
    with suppress(spv.DecodeError):
        return len(spv.load(path).find(Op.EntryPoint)) > 1


@pytest.mark.parametrize("path", list(filter(has_several_entry_points, MODULES)), ids=str)
def test_each_entry_point_can_be_kept(path):
    module, flags = valid_one(path)
    for entry in spv.reflect(module).entry_points:
        edit.keep_entry_points(kept := module.copy(), [entry])
        assert [each.name for each in spv.reflect(kept).entry_points] == [entry.name]
        assert reference.is_valid(spv.encode(kept), *flags)
