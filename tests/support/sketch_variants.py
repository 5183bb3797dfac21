"""Changes one thing in a valid sketch: an operand, a part of a type, or a type wherever it stands."""

import re

from tests.support import DATA

# Variants with the verdict of spirv-val: + before a valid one, and - before an invalid one.
VERDICTS = DATA / "operations" / "spirv-val.verdicts"

_MATRIX = "CooperativeMatrixKHR({},=3,=16,=8,=2)"
_TYPES = [
    *"bool u8 u16 u32 i32 u64 f16 f32 f64 bf16 boolx2 u32x2 u32x4 u64x2 f32x2 f32x3 u32v2".split(),
    *"f32v2 f32x2x2 Struct(u32) Array(u32,=2) Pointer(#Function,u32) Sampler".split(),
    "UntypedPointerKHR(#Function)",
    _MATRIX.format("f32"),
    _MATRIX.format("u32"),
]
_VALUES = "=1 ~1 f32=1 %ConstantNull(^u32)".split()
_DEBUG = "%DebugInfoNone %DebugTypeBasic %DebugSource %DebugFunction %DebugTypeComposite".split()
_DEBUG += (
    "%String %DebugTypeTemplateParameter %DebugLocalVariable =0 u64=1 u32 ^void %Function".split()
)
_STORAGE = "Function Private Workgroup CrossWorkgroup Generic UniformConstant StorageBuffer Input"
_STORAGE += " PhysicalStorageBuffer RayPayloadKHR IncomingRayPayloadKHR IncomingCallableDataKHR"
# A part of a type -> what may stand in its place.
_PARTS = {
    r"(?<!\w)(bool|[iuf]\d+|bf16|e4m3)": "bool u8 u16 u32 i32 u64 f16 f32 f64 bf16 e4m3 e2m1".split(),
    r"(?<=[\dl])(x|vs?)\d+\b": ["", *"x1 x2 x3 x4 x5 x8 v2 v3 v4 vs2 vs4".split()],
    r"[=~]\d+": "=0 =1 =2 =3 =4 =8 =16 =32 ~2 ~3".split(),
    r"(?<=Pointer\(#)\w+": _STORAGE.split(),
    r"Pointer\((#\w+),[^()]*\)": [r"UntypedPointerKHR(\1)"],
    r"CooperativeMatrixKHR(\([^()]*),=\d\)": [r"CooperativeMatrixNV\1)"],
    r"Array(\([^()]*),=\d+\)": [r"RuntimeArray\1)"],
    r"(?<= )\d+(?= |$)": "0 1 2 3 5".split(),
    r"#(Read|Write)Only": ["#ReadOnly", "#WriteOnly", "#ReadWrite"],
}


def variants_of(sketch):
    """Most of them are invalid, and some do not assemble."""
    instruction, _, settings = sketch.partition(";")
    name, _, rest = instruction.strip().partition(" ")
    changed = dict.fromkeys([*_with_other_operands(name, rest.split()), *_with_other_parts(rest)])
    return [f"{name} {each} ;{settings}" for each in changed if each != rest]


def _with_other_operands(name, words):
    values = _DEBUG + _VALUES if "DebugInfo" in name else _TYPES + _VALUES
    for index, word in enumerate(words):
        if word != "<-" and word[0] != "#" and not word.isdecimal():
            for other in values if "<-" in words[:index] else _TYPES:
                yield " ".join([*words[:index], other, *words[index + 1 :]])
                yield " ".join(other if each == word else each for each in words)
    if words[-1] != "<-":
        yield " ".join(words[:-1])
        yield " ".join([*words, words[-1]])


def _with_other_parts(text):
    for pattern, others in _PARTS.items():
        for match in re.finditer(pattern, text):
            for other in map(match.expand, others):
                yield text[: match.start()] + other + text[match.end() :]
                yield _with_all(pattern, match[0], other, text)


def _with_all(pattern, old, new, text):
    return re.sub(pattern, lambda each: new if each[0] == old else each[0], text)
