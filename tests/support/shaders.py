"""Small modules for the tests of reflection, from a few words each."""

import spvtables as spv
from tests.support import DATA

PROGRAMS = DATA / "programs"
STAGES = DATA / "stages"

_TYPES = """
%void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool
%float = OpTypeFloat 32  %double = OpTypeFloat 64  %half = OpTypeFloat 16
%int = OpTypeInt 32 1  %uint = OpTypeInt 32 0  %i8 = OpTypeInt 8 1  %u8 = OpTypeInt 8 0
%i16 = OpTypeInt 16 1  %i64 = OpTypeInt 64 1  %u64 = OpTypeInt 64 0
%vec2 = OpTypeVector %float 2  %vec3 = OpTypeVector %float 3  %vec4 = OpTypeVector %float 4
%ivec2 = OpTypeVector %int 2  %uvec3 = OpTypeVector %uint 3  %dvec3 = OpTypeVector %double 3
%mat2 = OpTypeMatrix %vec2 2  %mat3 = OpTypeMatrix %vec3 3  %mat2x3 = OpTypeMatrix %vec3 2
%n0 = OpConstant %uint 0  %n1 = OpConstant %uint 1  %n2 = OpConstant %uint 2  %n3 = OpConstant %uint 3
%sampler = OpTypeSampler  %texture = OpTypeImage %float 2D 0 0 0 1 Unknown
%image = OpTypeImage %uint 2D 0 0 0 2 R32ui  %combined = OpTypeSampledImage %texture
"""


def case(name):
    path = PROGRAMS / name
    return spv.decode(spv.assemble(path.read_text())) if name.endswith("asm") else spv.load(path)


def compiled(name):
    """A case of tests/data/stages, by the name of its source."""
    return spv.load(STAGES / f"{name}.spv")


def shader(*declarations, stage="GLCompute", code="", functions=""):
    """The entry point lists each declaration that `variable` has made."""
    listed = " ".join(each.split()[1] for each in declarations if isinstance(each, Declared))
    text = f"""OpEntryPoint {stage} %main "main" {listed} {_TYPES} {" ".join(declarations)}
        %main = OpFunction %void None %fn %start = OpLabel {code} OpReturn OpFunctionEnd {functions}"""
    return spv.decode(spv.assemble(text))


class Declared(str):
    pass


def variable(name, storage, type, *decorations):
    lines = [
        f'OpName %{name} "{name}"',
        f"%{name}_ptr = OpTypePointer {storage} %{type} %{name} = OpVariable %{name}_ptr {storage}",
        *(f"OpDecorate %{name} {each}" for each in decorations),
    ]
    return Declared(" ".join(lines))


def struct(name, *members):
    """A member is its name, its type and its decorations, as in "a mat2, Offset 0, RowMajor"."""
    lines, types = [f'OpName %{name} "{name}"'], []
    for index, member in enumerate(members):
        head, *decorations = member.split(", ")
        member_name, _, type = head.rpartition(" ")
        types.append(f"%{type}")
        lines += [f'OpMemberName %{name} {index} "{member_name}"'] * bool(member_name)
        lines += [f"OpMemberDecorate %{name} {index} {each}" for each in decorations]
    return " ".join([f"%{name} = OpTypeStruct", *types, *lines])


def array(name, element, length=None, stride=None):
    declared = f"Array %{element} %{length}" if length else f"RuntimeArray %{element}"
    return f"%{name} = OpType{declared}" + f" OpDecorate %{name} ArrayStride {stride}" * (
        stride is not None
    )


def block(*members, before=""):
    return shader(before, struct("B", *members), variable("b", "StorageBuffer", "B", "Binding 0"))


def block_type(*members, before=""):
    return spv.reflect(block(*members, before=before)).resources[0].type


_NAMES = [
    "class",
    "a.b",
    "a_b",
    "",
    "a_b",
    "2d",
    "_fields_",
    "NULL",
    "uint8_t",
    "B",
    "é*/ x",
    "member_3",
    "__x",
]
AWKWARD_BLOCKS = {
    "narrow and wide": block(
        "a i8, Offset 0",
        "b u8, Offset 1",
        "c half, Offset 2",
        "d i16, Offset 4",
        "e u64, Offset 8",
        "f dvec3, Offset 32",
        "g i64, Offset 56",
    ),
    "out of order": block("late vec2, Offset 24", "early int, Offset 4", "middle vec3, Offset 8"),
    "row-major arrays": block(
        "ms pair, Offset 0, RowMajor, MatrixStride 16",
        "tight mat2x3, Offset 96, RowMajor, MatrixStride 8",
        before=array("pair", "mat2x3", "n2", 48),
    ),
    "members in the padding of arrays": block(
        "a floats, Offset 0",
        "a_last float, Offset 20",
        "m mat3, Offset 32, MatrixStride 16",
        "x float, Offset 76",
        "s Inner, Offset 80",
        "y int, Offset 100",
        "one single, Offset 112",
        "z int, Offset 116",
        before=array("floats", "float", "n2", 16)
        + " "
        + array("single", "float", "n1", 16)
        + " "
        + struct("Inner", "v floats, Offset 0"),
    ),
    "nested arrays": block(
        "grid rows, Offset 0",
        "items open, Offset 96",
        before=" ".join(
            [
                array("row", "vec3", "n3", 16),
                array("rows", "row", "n2", 48),
                struct("Item", "d double, Offset 0", "f float, Offset 8"),
                array("open", "Item", None, 16),
            ]
        ),
    ),
    "empty structs": block(
        "e Empty, Offset 0", "f float, Offset 0", "g Empty, Offset 16", before=struct("Empty")
    ),
    "names": block(
        *(f"{name} float, Offset {8 * n}".lstrip() for n, name in enumerate(_NAMES)),
        "Inner Inner, Offset 200",
        "other Inner, Offset 208",
        before=struct("Inner", "x int, Offset 0"),
    ),
}
