"""Corners of the analyses that no whole shader reaches."""

import math

import pytest

import spvtables as spv
from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.flow import Flows
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.block_layout import STD430, BlockLayout, straddles
from spvtables._analysis.values.constants import Constants
from tests.support import module_of


def snapshot_of(text):
    return Snapshot.of(module_of(text))


def test_lines_may_stand_around_a_branch():
    snapshot = snapshot_of("""%1 = OpFunction %9 None %9 %2 = OpLabel OpLoopMerge %3 %2 None
        OpNoLine OpBranch %3 OpNoLine %3 = OpLabel OpReturn OpFunctionEnd""")
    flow = snapshot.derived(Flows).of(snapshot.derived(Bodies).by_id[1])
    assert (flow.merge, flow.terminator, flow.merge_targets(2)) == ({2: 2}, {2: 4, 3: 7}, (3, 2))


def test_a_mode_that_is_cut_short_is_passed_over():
    snapshot = snapshot_of('OpEntryPoint Vertex %1 "a" OpUnknown(16, 2) 1 OpExecutionMode %1 Xfb')
    assert list(snapshot.derived(entry_points)[0].modes) == [spv.ExecutionMode.Xfb]


def test_a_fixed_integer_of_any_length():
    types = snapshot_of("""%1 = OpTypeInt 64 1 %2 = OpConstantNull %1 %3 = OpConstant %1 -4294967296
        %4 = OpSpecConstant %1 1""").types
    assert [types.fixed_integer(id) for id in (2, 3, 4)] == [0, -(2**32), None]


def test_a_type_that_is_cut_short_has_no_parts():
    types = snapshot_of("%1 = OpTypeInt 32 0 OpUnknown(23, 2) 2 OpUnknown(23, 3) 3 1").types
    assert [(types[id].element_id, types[id].count) for id in (2, 3)] == [(0, 0), (1, 0)]


@pytest.mark.parametrize(("handle_size", "expected"), [(0, (1, 0, False)), (4, (4, 4, True))])
def test_the_size_of_an_address_and_of_a_handle(handle_size, expected):
    snapshot = snapshot_of("%1 = OpTypeSampler %2 = OpTypePointer PhysicalStorageBuffer %1")
    layout = BlockLayout(snapshot.annotations, STD430, handle_size=handle_size)
    assert [layout.extent(snapshot.types[id])[:3] for id in (1, 2)] == [expected, (8, 8, True)]


def test_a_vector_of_over_16_bytes_must_start_a_line():
    assert [straddles(offset, 24) for offset in (0, 8, 16)] == [False, True, False]


def test_a_tiny_float_is_quantised_to_a_zero_of_its_sign():
    constants = snapshot_of("""%1 = OpTypeFloat 32 %2 = OpConstant %1 -1e-9
        %3 = OpSpecConstantOp %1 QuantizeToF16 %2""").derived(Constants)
    assert (constants.value(3), math.copysign(1, constants.value(3))) == (0, -1)


@pytest.mark.parametrize(
    "chain",
    [
        "OpAccessChain %6 %7 %3",
        "OpPtrAccessChain %6 %7 %3 %3",
        "OpUntypedAccessChainKHR %6 %4 %7 %3",
        "OpUntypedPtrAccessChainKHR %6 %4 %7 %3 %3",
    ],
)
def test_a_store_through_each_kind_of_chain_is_seen(chain):
    module = module_of(f"""OpEntryPoint GLCompute %8 "a" OpDecorate %7 Binding 0 OpDecorate %4 Block
        %1 = OpTypeVoid %2 = OpTypeInt 32 0 %3 = OpConstant %2 0 %4 = OpTypeStruct %2
        %5 = OpTypePointer StorageBuffer %4 %6 = OpTypePointer StorageBuffer %2
        %7 = OpVariable %5 StorageBuffer %8 = OpFunction %1 None %1 %9 = OpLabel
        %10 = {chain} OpStore %10 %3 OpReturn OpFunctionEnd""")
    (buffer,) = spv.reflect(module).resources
    assert (buffer.reads, buffer.writes) == (False, True)


def test_a_function_prints_its_size():
    (function,) = module_of("%1 = OpFunction %9 None %9 %2 = OpLabel OpReturn").functions()
    assert (
        repr([function, *function.blocks])
        == "[<Function %1: 1 blocks>, <Block %2: 2 instructions>]"
    )
