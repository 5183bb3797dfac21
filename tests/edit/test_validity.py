"""An edit with default settings leaves a valid module valid, or raises and changes nothing."""

import random

import pytest

import spvtables as spv
from spvtables import Decoration, Instruction, Op, edit
from spvtables._edit.validity import standard
from tests.support import DATA, EXAMPLE_SHADERS, SHADERS, lines_of, random_edits
from tests.support.edit_loops import LOOPS, many
from tests.support.named_ids import named
from tests.support.rule_cases import VALID_FILES, options_of, valid_module


def is_valid(data, *flags):
    return spv.validate(data, **options_of(flags)).ok


def tint():
    return spv.load(EXAMPLE_SHADERS / "tint.spv")


def assert_refused(module, message, function, *arguments, **options):
    before = spv.encode(module)
    with pytest.raises(spv.EditError, match=message):
        function(module, *arguments, **options)
    assert spv.encode(module) == before


@pytest.mark.parametrize("path", [*SHADERS, *VALID_FILES[::2]], ids=lambda path: path.name)
def test_random_edits(path):
    module = spv.decode(path.read_bytes() if path.suffix == ".spv" else valid_module(path)[0])
    if (flags := random_edits.flags_for(module, is_valid)) is None:
        pytest.skip("it needs other options")
    done = 0
    for call in random_edits.results(module, random.Random(path.name), 25):
        assert is_valid(module, *flags), call
        done += 1
    assert 0 < done < 25


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("OpCapability Shader", "needs the capability Shader"),
        ("OriginUpperLeft", "OriginUpperLeft"),
        ("Offset 0", "has no Offset"),
        ("Binding 1", "has no Binding"),
        ("Location 0", "Location"),
        ("OpEntryPoint", "no OpEntryPoint"),
    ],
)
def test_what_is_needed_is_not_removed(line, message):
    module = tint()
    assert_refused(module, message, edit.remove, next(e for e in module if line in str(e)))


def test_what_only_the_specification_needs_is_not_removed_either():
    module, _ = named("""OpCapability Geometry
        OpEntryPoint Geometry %main "main"
        OpExecutionMode %main Triangles
        OpExecutionMode %main OutputPoints
        OpExecutionMode %main OutputVertices 1
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %rows ArrayStride 32
        OpMemberDecorate %row 0 Offset 0
        OpMemberDecorate %row 0 ColMajor
        OpMemberDecorate %row 0 MatrixStride 16
        %row = OpTypeStruct %m2v4float
        %rows = OpTypeArray %row %uint_2
        %block = OpTypeStruct %rows
        %pushed = OpVariable %ptr_PushConstant_block PushConstant""")
    order = next(each for each in module if "ColMajor" in str(each))
    assert_refused(module, "neither RowMajor nor ColMajor", edit.remove, order)


def test_what_is_not_needed_is_removed():
    module = tint()
    added = edit.add_instruction(module, Instruction(Op.Capability, (spv.Capability.Int64,)))
    edit.remove(module, added)
    assert module == tint()


BRANCHING = """%early = OpFNegate %float %float_1
    %flag = OpFOrdLessThan %bool %early %float_2
    OpSelectionMerge %merge None
    OpBranchConditional %flag %then %merge
    %then = OpLabel
    %inner = OpFNegate %float %float_3
    %user = OpFAdd %float %inner %early
    OpBranch %merge
    %merge = OpLabel
    %late = OpFNegate %float %float_4
    %last = OpFAdd %float %late %late
    %whole = OpSNegate %int %int_1"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("late", "int_1", "is an int"),
        ("late", "inner", "not valid"),
        ("inner", "late", "not valid"),
        ("float_4", "last", "not valid"),
        ("late", "early", None),
        ("inner", "float_2", None),
    ],
)
def test_a_replacement_has_the_type_and_comes_first(old, new, message):
    module, ids = named(BRANCHING)
    if message:
        assert_refused(module, message, edit.replace_uses, ids[old], ids[new])
    else:
        edit.replace_uses(module, ids[old], ids[new])
        assert (module.uses(ids[old]), spv.validate(module).ok) == ([], True)


def test_what_an_addition_needs_is_declared():
    module = tint()
    edit.add_instruction(module, Instruction(Op.TypeFloat, (64,), result_id=module.new_id()))
    picture = spv.reflect(module).resources[0].id
    edit.set_decoration(module, picture, Decoration.UserSemantic, "PICTURE")
    edit.set_decoration(module, module.find(Op.Load)[0].result, Decoration.NonUniform)
    declared = " ".join(lines_of(module.find(Op.Capability, Op.Extension)))
    for each in ("Float64", "ShaderNonUniform", "hlsl_functionality1", "descriptor_indexing"):
        assert each in declared
    assert is_valid(module, "--target-env", "vulkan1.0")


def test_a_block_of_built_ins_gets_no_other_storage_class():
    module, ids = named("""OpEntryPoint Vertex %main "main" ...
        OpDecorate %block Block
        OpMemberDecorate %block 0 BuiltIn Position
        %block = OpTypeStruct %v4float
        %out = OpVariable %ptr_Output_block Output""")
    operands = (spv.StorageClass.Uniform, ids["block"])
    pointer = Instruction(Op.TypePointer, operands, result_id=module.new_id())
    assert_refused(module, "must be in Input or Output", edit.add_instruction, pointer)


@pytest.mark.parametrize("order", [1, -1])
def test_decorations_that_exclude_each_other(order):
    module, (first, second) = tint(), (Decoration.Restrict, Decoration.Aliased)[::order]
    picture = spv.reflect(module).resources[0].id
    edit.set_decoration(module, picture, first)
    assert_refused(module, "cannot have both", edit.set_decoration, picture, second)


def test_a_shader_does_not_become_a_kernel():
    module, ids = named("OpCapability Linkage\n%own = OpVariable %ptr_Private_int Private")
    assert_refused(module, "Kernel", edit.set_decoration, ids["own"], Decoration.Alignment, 4)


def block(*offsets, version=(1, 0)):
    module, ids = named(
        "\n".join(f"OpMemberDecorate %block {n} Offset {each}" for n, each in enumerate(offsets))
        + """\nOpDecorate %block Block
        %block = OpTypeStruct %float %v3float %float
        %pushed = OpVariable %ptr_PushConstant_block PushConstant""",
        version,
    )
    return module, ids["block"]


@pytest.mark.parametrize(
    ("offsets", "version", "allowed", "refused"),
    [
        ((0, 16, 64), (1, 0), [32, 48, 80], [0, 4, 8, 60, 64]),
        ((0, 16, 64), (1, 3), [4, 36], [8, 60]),
        ((0, 4, 64), (1, 0), [20], [8, 2]),
        ((0, 8, 64), (1, 0), [4, 12], [2, 56]),
    ],
)
def test_only_the_relaxations_that_it_needed_count(offsets, version, allowed, refused):
    for offset in allowed:
        module, struct = block(*offsets, version=version)
        edit.set_decoration(module, struct, Decoration.Offset, offset, member=1)
    for offset in refused:
        module, struct = block(*offsets, version=version)
        assert_refused(
            module, "offset", edit.set_decoration, struct, Decoration.Offset, offset, member=1
        )


@pytest.mark.parametrize(("first", "free", "taken"), [("v4float", 1, 5), ("m4v4float", 4, 3)])
def test_a_location_must_be_free(first, free, taken):
    module, ids = named(f"""OpEntryPoint Vertex %main "main" ...
        OpDecorate %a Location 0
        OpDecorate %b Location 5
        OpDecorate %c Location 9
        %a = OpVariable %ptr_Input_{first} Input
        %b = OpVariable %ptr_Input_float Input
        %c = OpVariable %ptr_Input_float Input""")
    assert_refused(module, "ocation", edit.set_decoration, ids["c"], Decoration.Location, taken)
    edit.set_decoration(module, ids["c"], Decoration.Location, free)


def test_edits_together_are_checked_at_the_end():
    def move(module, struct, offsets, **options):
        with edit.together(module, **options):
            for member, offset in enumerate(offsets):
                edit.set_decoration(module, struct, Decoration.Offset, offset, member=member)

    module, struct = block(0, 16, 32)
    move(module, struct, (16, 32, 48))
    assert module == block(16, 32, 48)[0]
    assert_refused(module, "not valid for vulkan1.0", move, struct, (0, 0, 0))
    move(module, struct, (0, 0, 0), allow_invalid=True)
    assert module == block(0, 0, 0)[0]


def test_a_resource_is_added_together_with_its_slot():
    module = tint()
    twin = module.definition(spv.reflect(module).resources[0].id).replace(result_id=module.new_id())
    assert_refused(module, "no DescriptorSet", edit.add_instruction, twin)
    with edit.together(module):
        edit.add_instruction(module, twin)
        edit.set_decoration(module, twin.result, Decoration.DescriptorSet, 0)
        edit.set_decoration(module, twin.result, Decoration.Binding, 7)
    assert spv.reflect(module).resources[-1].binding == 7


def test_an_invalid_module_can_be_edited_and_is_guarded_once_it_is_mended():
    module, _ = named(BRANCHING)
    shader = module.find(Op.Capability)[0]
    module.remove(shader)
    edit.remove(module, mode := module.find(Op.ExecutionMode)[0])
    edit.add_instruction(module, mode)
    edit.add_instruction(module, shader)
    assert_refused(module, "not valid", edit.remove, mode)


@pytest.mark.parametrize("change", [edit.set_spec_constant, edit.freeze_spec_constants])
def test_an_array_does_not_grow_into_the_next_member(change):
    module = spv.load(DATA / "edits" / "grown-array.comp.spv")
    given = {edit.set_spec_constant: lambda n: (4, n)}.get(change, lambda n: ({4: n},))
    assert_refused(module, "member 0 and its padding", change, *given(5))
    assert_refused(module, "0 elements", change, *given(0))
    change(module, *given(1))


def test_nor_does_the_next_member_move_into_it():
    module = spv.load(DATA / "edits" / "grown-array.comp.spv")
    struct = module.find(Op.TypeStruct)[0].result
    assert_refused(
        module,
        "member 0 and its padding",
        edit.set_decoration,
        struct,
        Decoration.Offset,
        4,
        member=1,
    )


@pytest.mark.parametrize("is_valid_before", [True, False])
@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_does_not_validate_at_each_step(name, is_valid_before, monkeypatch):
    module, runs = many(60), []
    if not is_valid_before:
        module.remove(module.find(Op.Capability)[0])
    monkeypatch.setattr(
        standard, "run_checks", lambda *all, run=standard.run_checks: runs.append(1) or run(*all)
    )
    monkeypatch.setattr("spvtables._edit.validity.guard._FREE_INSTRUCTIONS", 0)
    LOOPS[name](module)
    assert len(runs) <= (0 if is_valid_before else 16)
    assert module != many(60)
    assert is_valid(module, "--target-env", "vulkan1.1") == is_valid_before


def test_an_id_that_is_not_defined_yet_needs_together():
    module = tint()
    old, new = module.find(Op.Load)[0], module.new_id()
    assert_refused(module, f"%{new}", edit.replace_uses, old.result, new)
    with edit.together(module):
        edit.replace_uses(module, old.result, new)
        edit.add_instruction(module, Instruction(Op.Undef, (), type_id=old.type, result_id=new))
    assert module.uses(new) and spv.validate(module).ok
