import random

import pytest

import spvtables as spv
from spvtables import Decoration, Instruction, Op
from spvtables._analysis.control.calls import Calls
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.snapshot import _LEADS, Snapshot
from spvtables._analysis.source.instruction_lines import Places
from spvtables._analysis.types.matching import match_logically
from spvtables._analysis.types.names import type_name
from spvtables._analysis.types.table import UNKNOWN
from tests.support import SHADERS, module_of
from tests.support.short_form import completed


def snapshot_of(*lines):
    return Snapshot.of(module_of(completed(list(lines))))


def answers(view, id):
    type, annotations = view.types[id], view.annotations
    decorations = [
        (each.kind, each.member, each.parameters) for each in annotations.decorations(id)
    ]
    described = type_name(type, annotations), type.count, view.types.of_value(id).id
    return view.definitions[id], described, annotations.names(id), decorations


@pytest.mark.parametrize("seed", range(6))
def test_lookups_that_followed_edits_equal_a_fresh_snapshot(seed):
    chance = random.Random(seed)
    module = spv.load(chance.choice(SHADERS))
    ids, taken = range(1, module.header.bound), []
    for _ in range(25):
        live, fresh = Lookups.of(module), Snapshot.of(module)
        assert [answers(live, id) for id in ids] == [answers(fresh, id) for id in ids]
        if taken and chance.random() < 0.4:
            module.insert(chance.randrange(len(module)), taken.pop())
        else:
            taken.append(module.pop(chance.randrange(len(module) // 2)))
        assert Lookups.of(module) is live and Snapshot.of(module) is not fresh


def test_a_struct_that_a_group_lists_twice_has_the_statement_once():
    # Each copy would walk all the listed members again, which is quadratic.
    module = module_of("%1 = OpDecorationGroup OpGroupMemberDecorate %1 %2 0 %2 1")
    assert [index for _, index in Snapshot.of(module)._about(2)] == [1]


def test_the_first_word_of_a_long_instruction_is_not_remembered():
    snapshot = Snapshot.of(module_of(f"%1 = OpTypeVoid %2 = OpTypeStruct{' %1' * 1000}"))
    assert snapshot.position == {1: 0, 2: 1}
    assert [words[0] in _LEADS for words in snapshot.words] == [True, False]


def test_a_group_s_new_decoration_reaches_its_targets():
    module = module_of("%1 = OpDecorationGroup OpGroupMemberDecorate %1 %2 3 %4 5")
    assert module.decorations(2) == []
    module.insert(0, Instruction(Op.Decorate, (spv.Id(1), Decoration.Flat)))
    assert [(each.decoration, each.member) for each in module.decorations(2)] == [
        (Decoration.Flat, 3)
    ]


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_a_snapshot_finds_the_same_uses_as_the_module(path):
    module = spv.load(path)
    snapshot = Snapshot.of(module)
    assert snapshot.words == [each.words for each in module]
    for id in range(module.header.bound):
        assert snapshot.users(id) == [module.index(each) for each in module.uses(id)]


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        ("OpTypeVector %half 3", "f16vec3"),
        ("OpTypeMatrix %v4double 3", "dmat3x4"),
        ("OpTypeMatrix %v2float 2", "mat2"),
        ("OpTypeArray %arr_uchar_3 %uint_2", "uint8_t[2][3]"),
        ("OpTypeRuntimeArray %v2bool", "bvec2[]"),
        ("OpTypePointer Private %v3long", "ptr<Private, i64vec3>"),
        ("OpTypeImage %uint 2D 0 1 1 2 Unknown", "uimage2DMSArray"),
        ("OpTypeImage %float SubpassData 0 0 0 2 Unknown", "subpassInput"),
        ("OpTypeStruct %int %int %int %int %int", "struct{int, int, int, int, ...}"),
        ("OpTypeFunction %void %float", "void(float)"),
        ("OpTypeSampler", "sampler"),
        ("OpTypeRuntimeArray %100", "...[][][][][][][][]"),
        ("OpTypeVector %100 2", "vector<vector<vector<vector<..., 2>, 2>, 2>, 2>"),
    ],
)
def test_type_names(definition, name):
    snapshot = snapshot_of(f"%100 = {definition}")
    assert type_name(snapshot.types[100], snapshot.annotations) == name


@pytest.mark.parametrize("seed", range(20))
def test_what_a_type_contains_does_not_depend_on_earlier_questions(seed):
    chance, ids = random.Random(seed), range(100, 116)
    parts = {id: chance.sample(ids, chance.randrange(3)) for id in ids}
    lines = [f"%{id} = OpTypeStruct {' '.join(f'%{each}' for each in parts[id])}" for id in ids]
    types, wanted = snapshot_of(*lines).types, set(chance.sample(ids, 2))

    def is_wanted(type):
        return type.id in wanted

    for id in chance.sample(ids, len(ids)):
        reached = {id}
        for _ in ids:
            reached = reached.union(*map(parts.get, reached))
        assert types.contains(types[id], is_wanted) == bool(reached & wanted)


def test_parts_of_types_through_cycles():
    types = snapshot_of(
        "%100 = OpTypeStruct %101 %arr_half_2",
        "%101 = OpTypePointer Private %102",
        "%102 = OpTypeStruct %101 %v2int",
        "%103 = OpTypeRuntimeArray %103",
    ).types

    def is_signed(type):
        return type.is_int and type.signed

    assert types.contains(types[100], lambda type: type.width == 16)
    assert not types.contains(types[100], is_signed)
    assert types.contains(types[102], is_signed, through_pointers=True)
    assert types.contains(types[100], is_signed, through_pointers=True)
    assert types[100].members[1].without_arrays.is_float
    assert types[103].without_arrays is UNKNOWN is types[999]


def test_fixed_integers():
    types = snapshot_of(
        "%100 = OpConstant %short -2",
        "%101 = OpConstant %ulong 0x100000002",
        "%102 = OpConstantNull %int",
        "%103 = OpSpecConstant %int 4",
        "%104 = OpConstant %float 4",
    ).types
    assert [types.fixed_integer(id) for id in range(100, 105)] == [-2, 2**32 + 2, 0, None, None]


def test_types_match_logically_by_their_parts():
    snapshot = snapshot_of(
        "%100 = OpTypeStruct %arr_int_2",
        "%101 = OpTypeArray %int %uint_2",
        "%102 = OpTypeStruct %101",
        "%103 = OpTypeStruct %arr_int_3",
        "OpDecorate %101 ArrayStride 4",
    )
    plain, strided, longer = (snapshot.types[id] for id in (100, 102, 103))
    assert match_logically(plain, strided) and not match_logically(plain, longer)
    assert match_logically(strided, plain, snapshot.annotations)
    assert not match_logically(plain, strided, snapshot.annotations)


def test_entry_points_reach_variables_through_calls_and_cycles():
    def function(id, *code):
        return [
            f"%{id} = OpFunction %void None %fn_void",
            f"%l{id} = OpLabel",
            *code,
            "OpReturn",
            "OpFunctionEnd",
        ]

    calls = snapshot_of(
        'OpEntryPoint Vertex %100 "a"',
        'OpEntryPoint Vertex %102 "b"',
        "%200 = OpVariable %ptr_Private_int Private",
        "%201 = OpVariable %ptr_Private_int Private",
        *function(100, "%x = OpFunctionCall %void %101", "OpStore %201 %int_1"),
        *function(101, "%y = OpFunctionCall %void %102", "OpStore %200 %int_1"),
        *function(102, "%z = OpFunctionCall %void %101"),
    ).derived(Calls)
    assert calls.recursive == {101, 102}
    assert calls.variables_of == [[200, 201], [200]]


def test_a_line_mark_holds_until_the_next_or_the_end_of_its_block():
    snapshot = snapshot_of(
        '%file = OpString "a"',
        "OpLine %file 3 1",
        "%100 = OpCopyObject %int %int_1",
        "OpNoLine",
        "%101 = OpCopyObject %int %int_1",
        "OpLine %file 5 0",
        "%102 = OpCopyObject %int %int_1",
        "OpBranch %103",
        "%103 = OpLabel",
    )
    found = [snapshot.derived(Places).at(snapshot.position[id]) for id in range(100, 104)]
    assert [place and str(place) for place in found] == ["a:3:1", None, "a:5", None]
