"""What is lowered and lifted is what it was."""

import pytest

import spvtables as spv
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._ir.declarations import Type
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from tests.support import DATA, EXAMPLE_SHADERS, module_of
from tests.support.rule_cases import VALID_FILES

BINARIES = sorted(
    [*DATA.glob("*/*.spv"), *DATA.glob("optimize/*/*.spv"), *EXAMPLE_SHADERS.glob("*.spv")]
)
TYPE_FIELDS = """is_int is_float is_bool is_scalar is_vector is_matrix is_array is_struct is_pointer
    is_void is_image is_cooperative_matrix width signed count encoding storage_class dim depth arrayed
    multisampled sampled format access""".split()
HEAD = "OpCapability Shader OpCapability Linkage OpCapability Int64 OpMemoryModel Logical GLSL450\n"


@pytest.fixture(scope="module")
def modules():
    found = {path.name: path.read_bytes() for path in BINARIES if path.stat().st_size < 20_000}
    found |= {path.name: spv.assemble(path.read_text()) for path in VALID_FILES}
    valid = {name: spv.decode(data) for name, data in found.items() if spv.validate(data)}
    assert len(valid) > 50
    return valid


def test_modules_come_back_the_same(modules):
    lifted = {name: lift(lower(module)) for name, module in modules.items()}
    changed = [name for name in modules if lifted[name] != modules[name]]
    assert [name for name in changed if not spv.diff(modules[name], lifted[name]).same] == []
    assert len(changed) < len(modules) / 10


def test_renumbering_changes_only_the_ids():
    module = spv.load(DATA / "optimize" / "traced.spv")
    lifted = lift(lower(module), renumber=True)
    assert lifted.header.bound == 1 + sum(each.result_id is not None for each in module)
    assert lifted != module and spv.diff(module, lifted).same


def test_types_say_what_the_table_of_types_says(modules):
    for module in modules.values():
        types = Snapshot.of(module).types
        for type in [node for node in lower(module).globals if isinstance(node, Type)]:
            info = types[type.id]
            assert [getattr(type, x) for x in TYPE_FIELDS] == [
                getattr(info, x) for x in TYPE_FIELDS
            ]
            assert [each.id for each in (type.scalar, type.without_arrays, *type.members)] == [
                each.id for each in (info.scalar, info.without_arrays, *info.members)
            ]
            assert not info.element_id or type.element.id == info.element_id


def test_a_node_knows_its_place_its_fields_and_its_users():
    module = spv.load(DATA / "optimize" / "shaders" / "lights.spv")
    program = lower(module)
    nodes = [node for function in program.functions for node in function.instructions]
    assert all((module[node.index].result_id or 0) == node.id for node in nodes)
    assert all(node in each.users for node in nodes for each in node.inputs)
    clamp = next(node for node in nodes if node.name == "GLSL.FClamp")
    assert (clamp["min_val"].value, clamp["max_val"].value) == (0.0, 1.0)
    sample = next(node for node in nodes if node.name == "ImageSampleExplicitLod")
    assert sample["image_operands"] == (spv.ImageOperands.Lod, sample.operands[-1])
    assert sample["sampled_image"]["pointer"].debug_name == "shadow_map"
    assert sample["sampled_image"]["pointer"].decoration_value(DECORATION.Binding) == 3
    assert sample["sampled_image"]["memory_access"] is None


def test_constants_are_found_again_and_written_at_their_width():
    program = lower(module_of(HEAD + "%1 = OpTypeInt 64 1 %2 = OpConstant %1 -5"))
    long = program.type(OP.TypeInt, 64, 1)
    assert (long.id, program.scalar(long, -5).id, program.scalar(long, -5).value) == (1, 2, -5)
    program.scalar(long, 1 << 40)
    program.scalar(program.type(OP.TypeInt, 16, 1), -2)
    assert [each.words[3:] for each in lift(program).find(spv.Op.Constant)] == [
        (0xFFFFFFFB, 0xFFFFFFFF),
        (0, 256),
        (0xFFFFFFFE,),
    ]


def test_a_declaration_moves_before_its_first_user():
    text = "%1 = OpTypeInt 32 0 %2 = OpConstant %1 2 %3 = OpTypeArray %1 %2"
    program = lower(module_of(HEAD + text))
    integer, two, array = program.globals
    two.replace_uses(program.scalar(integer, 7))
    spv.validate(lift(program)).check()
    assert array.count == 7


def test_a_group_s_decorations_hang_on_its_targets():
    module = module_of(HEAD + """
        OpDecorate %9 RelaxedPrecision %9 = OpDecorationGroup OpGroupDecorate %9 %2 %3 %3
        %1 = OpTypeInt 32 0 %2 = OpSpecConstant %1 2 %3 = OpSpecConstant %1 3""")
    program = lower(module)
    assert lift(program) == module
    del program.globals[1]
    assert [each.ids for each in lift(program).find(spv.Op.GroupDecorate)] == [(9, 3, 3)]
    program.groups = []
    assert [str(each) for each in lift(program).find(spv.Op.Decorate)] == [
        "OpDecorate %3 RelaxedPrecision"
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%1 = OpTypeVector %7 2", "%7 is used, but never defined"),
        ("!0x0001FFF0", "unknown opcode"),
    ],
)
def test_what_cannot_be_lowered_is_refused(text, message):
    with pytest.raises(spv.SpirvError, match=message):
        lower(module_of(HEAD + text))
