"""The locations that stage variables fill, and the variables that an interface must list."""

from itertools import islice

import pytest

import spvtables as spv
from spvtables._analysis.interface.listed_variables import variables_to_list
from spvtables._analysis.interface.locations import Locations
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import STAGE

FLOAT, DVEC3, VEC2, VARIABLE = 1, 3, 4, 99
TYPES = """
%1 = OpTypeFloat 32
%2 = OpTypeFloat 64
%3 = OpTypeVector %2 3
%4 = OpTypeVector %1 2
%5 = OpTypeMatrix %3 2
%6 = OpTypeInt 32 0
%7 = OpConstant %6 3
%8 = OpTypeArray %4 %7
%9 = OpTypeStruct %5 %1 %8
"""


def snapshot_of(text, **options):
    return Snapshot.of(spv.decode(spv.assemble(text, preserve_numeric_ids=True, **options)))


def variable_of(type, decorations, storage="Input", more=""):
    snapshot = snapshot_of(
        f"{decorations}{TYPES}{more}\n%98 = OpTypePointer {storage} %{type}\n"
        f"%99 = OpVariable %98 {storage}"
    )
    return Locations(snapshot.types, snapshot.annotations), snapshot.types


def pieces(locations, stage=STAGE.Vertex):
    found = islice(locations.pieces(VARIABLE, stage), 20)
    return [(each.location, each.component, each.type.id, each.member) for each in found]


def test_members_follow_each_other_until_one_has_a_location():
    locations, types = variable_of(
        9,
        "OpDecorate %99 Location 2\nOpMemberDecorate %9 2 Location 10\n"
        "OpMemberDecorate %9 2 Component 1",
    )
    assert locations.count(types[9]) == 8
    assert pieces(locations) == [
        *((2, 0, DVEC3, 0), (4, 0, DVEC3, 0), (6, 0, FLOAT, 1)),
        *((10, 1, VEC2, 2), (11, 1, VEC2, 2), (12, 1, VEC2, 2)),
    ]


@pytest.mark.parametrize(
    ("stage", "storage", "decoration", "count"),
    [
        ("Vertex", "Output", "Flat", 3),
        ("TessellationControl", "Input", "Flat", 1),
        ("TessellationControl", "Output", "Flat", 1),
        ("TessellationControl", "Output", "Patch", 3),
        ("TessellationEvaluation", "Input", "Flat", 1),
        ("TessellationEvaluation", "Output", "Flat", 3),
        ("Geometry", "Input", "Flat", 1),
        ("Geometry", "Output", "Flat", 3),
        ("Fragment", "Input", "Flat", 3),
        ("Fragment", "Input", "PerVertexKHR", 1),
        ("MeshEXT", "Output", "PerPrimitiveEXT", 1),
    ],
)
def test_the_array_of_vertices_takes_no_locations(stage, storage, decoration, count):
    locations, _ = variable_of(
        8, f"OpDecorate %99 Location 0\nOpDecorate %99 {decoration}", storage
    )
    assert len(pieces(locations, STAGE[stage])) == count


def test_huge_and_deep_types_cost_only_what_is_asked():
    chain = "".join(f"%{id + 1} = OpTypeStruct %21 %{id}\n" for id in range(100, 5000))
    more = (
        "%19 = OpConstant %6 4294967295\n%20 = OpTypeStruct\n%21 = OpTypeArray %20 %19\n"
        f"%100 = OpTypeStruct %1\n{chain}%22 = OpTypeArray %5000 %19"
    )
    locations, types = variable_of(22, "OpDecorate %99 Location 0", more=more)
    assert locations.count(types[22]) == 4294967295
    assert pieces(locations) == [(location, 0, FLOAT, None) for location in range(20)]


def test_an_unknown_length_has_no_count():
    more = "%20 = OpSpecConstant %6 2\n%21 = OpTypeArray %1 %20"
    locations, types = variable_of(21, "OpDecorate %99 Location 0", more=more)
    assert (locations.count(types[21]), pieces(locations)) == (None, [])


@pytest.mark.parametrize(("target", "listed"), [("spv1.3", [10]), ("spv1.4", [10, 12, 13])])
def test_an_interface_lists_what_its_code_mentions_even_through_another_global(target, listed):
    text = """
        OpEntryPoint Vertex %20 "main"
        %1 = OpTypeFloat 32
        %2 = OpTypePointer Input %1
        %3 = OpTypePointer Private %1
        %4 = OpTypePointer Private %3
        %5 = OpTypeVoid
        %6 = OpTypeFunction %5
        %10 = OpVariable %2 Input
        %11 = OpVariable %2 Input
        %12 = OpVariable %3 Private
        %13 = OpVariable %4 Private %12
        %20 = OpFunction %5 None %6
        %21 = OpLabel
        %22 = OpLoad %1 %10
        %23 = OpLoad %3 %13
        OpReturn
        OpFunctionEnd
    """
    assert variables_to_list(snapshot_of(text, target_env=target)) == [listed]
