"""The tables of decorations, modes and built-ins, and the rules of layout, against spirv-val."""

import random

import pytest

import spvtables as spv
from spvtables._binary.tables.spellings import name_of
from spvtables._generated.built_ins import BUILT_INS
from spvtables.enums import Decoration, ExecutionMode
from tests.conformance import agreement
from tests.support import interfaces
from tests.support.interfaces import STAGES, VULKAN
from tests.support.short_form import completed


def assert_same_verdicts(cases, flags):
    """Each case is the lines of a module. Both verdicts must be common, or little was tested."""
    modules = [
        ("; ".join(lines), spv.assemble(completed(lines), target_env=flags[1])) for lines in cases
    ]
    done = [each for each in agreement.trials(modules, flags) if each.theirs or each.flags == flags]
    # spirv-val cannot read every parameter that the grammar gives.
    done = [each for each in done if not each.theirs or "Internal" not in each.theirs.message]
    found = {name: each[0].label for name, each in agreement.disagreements(done).items()}
    assert found == {}
    assert 0.1 < sum(not each.theirs for each in done) / len(done) < 0.9


def test_each_decoration_on_each_target():
    cases = [
        interfaces.with_decoration(target, decoration.name)
        for decoration in Decoration
        for target in interfaces.TARGETS
    ]
    assert_same_verdicts(cases, VULKAN)


def test_each_mode_in_each_stage():
    cases = [interfaces.with_mode(stage, mode.name) for mode in ExecutionMode for stage in STAGES]
    assert_same_verdicts(cases, VULKAN)


def test_each_built_in_in_each_stage():
    chance = random.Random(0)
    cases = [
        interfaces.with_built_in(
            chance, name_of("BuiltIn", number), interfaces.type_name(facts.shape), stage
        )
        for number, facts in BUILT_INS.items()
        if facts.shape
        for stage in list(STAGES) * (4 if facts.arrayed else 1)
    ]
    assert_same_verdicts(cases, VULKAN)


def test_locations():
    chance = random.Random(0)
    assert_same_verdicts([interfaces.with_locations(chance) for _ in range(800)], VULKAN)


@pytest.mark.parametrize(
    "flags",
    [
        "vulkan1.0",
        "vulkan1.1",
        "vulkan1.0 --uniform-buffer-standard-layout",
        "vulkan1.1 --scalar-block-layout",
    ],
)
def test_block_layouts(flags):
    chance = random.Random(0)
    cases = [interfaces.with_buffer(chance, is_scalar="scalar" in flags) for _ in range(300)]
    assert_same_verdicts(cases, ("--target-env", *flags.split()))
