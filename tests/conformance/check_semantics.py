"""A sample of each line of the table of semantics gives what lavapipe computes."""

import math
from itertools import product

import numpy
import pytest

import spvtables as spv
from spvtables._analysis.values.library import BOOL
from spvtables._analysis.values.semantics import evaluate, traits_of
from spvtables._generated.semantics import LINES
from spvtables._ir.lower import lower
from tests.conformance import lavapipe, reference
from tests.support.semantic_cases import F32, U32, operand_rows, typings

ROWS = 96
# Only OpenCL has the first kind, and lavapipe lacks the extensions of the second. CopyLogical
# takes only arrays and structs, which no line looks into.
NOT_ON_LAVAPIPE = {
    *"SatConvertUToS SatConvertSToU IsFinite IsNormal SignBitSet Ordered Unordered".split(),
    "LessOrGreater",
    *(name for name in LINES if name.endswith("AMD") or name == "FmaKHR"),
    "CopyLogical",
}
# lavapipe's own faults, by the operand's width: it rounds the double 1.5 to 1, and finds bits
# only in integers of 32.
WRONG_IN_LAVAPIPE = {"GLSL.Round": {64}, "GLSL.RoundEven": {64}, "GLSL.FindILsb": {8, 16, 64}}
# Rows whose result Vulkan leaves open, though the table chooses one.
LEFT_OPEN = {
    "FMod FRem": lambda a, b: abs(a / b - round(a / b)) < 0.05,  # a rough quotient may jump
    "GLSL.FClamp GLSL.FMin GLSL.FMax": lambda *row: any(map(math.isnan, row)),
    "GLSL.FSign": lambda x: x == 0,
    "GLSL.Ldexp": lambda x, _: math.isinf(x),  # a tiny power of two may count as zero
}
VEC2, VEC3, SCALAR, MATRIX = (F32, (2,)), (F32, (3,)), (F32, ()), (F32, (2, 3))
# The typing and the literals, where `typings` has none that is valid.
MOVES = {
    "ExpectKHR": [([(U32, ()), (U32, ()), [(U32, ())]], ())],
    "CompositeConstruct": [([VEC2, SCALAR, [VEC3]], ()), ([VEC3, VEC3, [MATRIX]], ())],
    "CompositeConstructReplicateEXT": [([SCALAR, [VEC3]], ())],
    "CompositeExtract": [([MATRIX, [SCALAR]], (1, 2)), ([MATRIX, [VEC3]], (0,))],
    "CompositeInsert": [([SCALAR, MATRIX, [MATRIX]], (1, 0))],
    "VectorShuffle": [([VEC2, VEC3, [VEC3]], (4, 0, 2))],
}
CAPABILITIES = """Shader Int8 Int16 Int64 Float16 Float64 StorageBuffer8BitAccess
    StorageBuffer16BitAccess SignedZeroInfNanPreserve DotProduct DotProductInputAll
    DotProductInput4x8Bit DotProductInput4x8BitPacked""".split()
EXTENSIONS = {
    "ExpectKHR": ("ExpectAssumeKHR", "SPV_KHR_expect_assume"),
    "CompositeConstructReplicateEXT": ("ReplicatedCompositesEXT", "SPV_EXT_replicated_composites"),
}
# How far an approximate line may be off, relative to its result or to 1. Vulkan allows more for
# some, such as 2 ** -11 for a sine, and lets doubles be as rough as floats.
SLACK = {16: 2**-6, 32: 2**-11, 64: 2**-11}


def dtype_of(type):
    kind, width, _ = U32 if type == BOOL else type
    return numpy.dtype(f"{kind}{width}")


class Shader:
    """Each invocation computes one row. Every operand and result has a buffer of its scalars."""

    def __init__(self, name, typing, literals):
        *self.operands, self.results = typing
        self.declarations, self.notes, self.code = {}, [], []
        self.word = self.type(U32)
        given = [self.loaded(binding, *each) for binding, each in enumerate(self.operands)]
        types = [self.type(*each) for each in self.results]
        whole = self.declared(f"OpTypeStruct {' '.join(types)}") if types[1:] else types[0]
        owner, _, own = name.rpartition(".")
        head = f"OpExtInst {whole} %set {own}" if owner else f"Op{own} {whole}"
        self.code.append(f"%result = {head} {' '.join([*given, *map(str, literals)])}")
        for member, (type, sizes) in enumerate(self.results):
            self.store(len(given) + member, type, sizes, [member] * bool(types[1:]))
        self.text = self.whole_text(name)

    def declared(self, text):
        return self.declarations.setdefault(text, f"%d{len(self.declarations)}")

    def computed(self, text):
        self.code.append(f"%v{len(self.code)} = {text}")
        return f"%v{len(self.code) - 1}"

    def number(self, value):
        return self.declared(f"OpConstant {self.word} {value}")

    def type(self, type, sizes=()):
        if sizes:
            kind = "Matrix" if sizes[1:] else "Vector"
            return self.declared(f"OpType{kind} {self.type(type, sizes[1:])} {sizes[0]}")
        kind, width, _ = type
        spelt = {"bool": "Bool", "float": f"Float {width}"}
        return self.declared("OpType" + spelt.get(kind, f"Int {width} {int(kind == 'int')}"))

    def pointers(self, binding, type, sizes):
        """To each scalar of this invocation's value."""
        scalar, count = self.type(U32 if type == BOOL else type), math.prod(sizes)
        array = self.declared(f"OpTypeRuntimeArray {scalar}")
        block = self.declared(f"OpTypeStruct {array}")
        pointer = self.declared(f"OpTypePointer StorageBuffer {block}")
        self.declarations[f"OpVariable {pointer} StorageBuffer ; {binding}"] = f"%buffer{binding}"
        self.notes += [
            f"OpDecorate {array} ArrayStride {dtype_of(type).itemsize}",
            f"OpDecorate {block} Block",
            f"OpMemberDecorate {block} 0 Offset 0",
            f"OpDecorate %buffer{binding} DescriptorSet 0",
            f"OpDecorate %buffer{binding} Binding {binding}",
        ]
        first = self.computed(f"OpIMul {self.word} %row {self.number(count)}")
        places = [
            self.computed(f"OpIAdd {self.word} {first} {self.number(n)}") for n in range(count)
        ]
        chain = f"OpAccessChain {self.declared(f'OpTypePointer StorageBuffer {scalar}')}"
        return [self.computed(f"{chain} %buffer{binding} {self.number(0)} {at}") for at in places]

    def loaded(self, binding, type, sizes):
        scalar = self.type(U32 if type == BOOL else type)
        parts = [self.computed(f"OpLoad {scalar} {e}") for e in self.pointers(binding, type, sizes)]
        if type == BOOL:
            parts = [
                self.computed(f"OpIEqual {self.type(BOOL)} {e} {self.number(1)}") for e in parts
            ]
        for depth in reversed(range(len(sizes))):
            make, size = f"OpCompositeConstruct {self.type(type, sizes[depth:])}", sizes[depth]
            groups = [parts[at : at + size] for at in range(0, len(parts), size)]
            parts = [self.computed(f"{make} {' '.join(each)}") for each in groups]
        return parts[0]

    def store(self, binding, type, sizes, member):
        paths = product(*map(range, sizes))
        for pointer, path in zip(self.pointers(binding, type, sizes), paths, strict=True):
            value, indices = "%result", " ".join(map(str, [*member, *path]))
            if indices:
                value = self.computed(f"OpCompositeExtract {self.type(type)} {value} {indices}")
            if type == BOOL:
                choices = f"{self.number(1)} {self.number(0)}"
                value = self.computed(f"OpSelect {self.word} {value} {choices}")
            self.code.append(f"OpStore {pointer} {value}")

    def whole_text(self, name):
        needs = [f"OpCapability {each}" for each in CAPABILITIES]
        if name in EXTENSIONS:
            needs += ['OpCapability {}\nOpExtension "{}"'.format(*EXTENSIONS[name])]
        buffers = [each for each in self.declarations.values() if each.startswith("%buffer")]
        triple = self.type(U32, (3,))
        return "\n".join(
            [
                *needs,
                '%set = OpExtInstImport "GLSL.std.450"',
                "OpMemoryModel Logical GLSL450",
                f'OpEntryPoint GLCompute %main "main" %id {" ".join(buffers)}',
                f"OpExecutionMode %main LocalSize {ROWS} 1 1",
                *(f"OpExecutionMode %main SignedZeroInfNanPreserve {each}" for each in SLACK),
                'OpName %result "result"',
                "OpDecorate %id BuiltIn GlobalInvocationId",
                *dict.fromkeys(self.notes),
                *(f"{id} = {text}" for text, id in self.declarations.items()),
                f"%input = OpTypePointer Input {triple}",
                "%id = OpVariable %input Input",
                "%void = OpTypeVoid",
                "%plain = OpTypeFunction %void",
                "%main = OpFunction %void None %plain",
                "%start = OpLabel",
                f"%ids = OpLoad {triple} %id",
                f"%row = OpCompositeExtract {self.word} %ids 0",
                *self.code,
                "OpReturn",
                "OpFunctionEnd",
            ]
        )


def flat(value):
    return [x for part in value for x in flat(part)] if isinstance(value, tuple) else [value]


def on_lavapipe(shader, code, rows):
    """The scalars of each row's result."""
    buffers = [
        numpy.array([flat(value) for value in column], dtype_of(type))
        for column, (type, _) in zip(zip(*rows, strict=True), shader.operands, strict=True)
    ]
    buffers += [numpy.zeros((ROWS, math.prod(s)), dtype_of(type)) for type, s in shader.results]
    done = lavapipe.dispatch(code, {(0, at): each for at, each in enumerate(buffers)})
    members = [done[0, at].tolist() for at in range(len(shader.operands), len(buffers))]
    return [[x for member in row for x in member] for row in zip(*members, strict=True)]


def by_the_table(code, rows, literals):
    function = lower(spv.decode(code)).functions[0]
    node = next(each for each in function.instructions if each.debug_name == "result")
    types = [each.type for each in node.inputs] + [None] * len(literals)
    rows = [list(zip([*row, *literals], types, strict=True)) for row in rows]
    return [flat(evaluate(node.name, node.type, row)) for row in rows]


def scalar_types(parts):
    return [type for type, sizes in parts for _ in range(math.prod(sizes))]


def is_subnormal(value, type):
    return type[0] == "float" and 0 < abs(value) < numpy.finfo(dtype_of(type)).smallest_normal


def is_decided(name, shader, row, expected):
    """Whether Vulkan lets a device give only this result, or one close to it."""
    if LINES[name][0][0][0] == "bits":
        return None not in expected
    given = list(zip(flat(tuple(row)), scalar_types(shader.operands), strict=True))
    if None in expected:
        return False
    if any(
        is_subnormal(*each)
        for each in [*given, *zip(expected, scalar_types(shader.results), strict=True)]
    ):
        return False  # a device may take them for zero
    floats = [value for value, type in given if type[0] == "float"]
    if not traits_of(name).exact:
        return all(x == 0 or 0.01 < abs(x) < 9 for x in floats) and numpy.isfinite(expected).all()
    return True


def overflows_early(name, shader, row):
    """Only the last addition of a saturating dot product may overflow."""

    def parts(value, is_signed):
        vector = numpy.array(value, dtype_of(shader.operands[0][0]), ndmin=1)
        size = vector.itemsize if isinstance(value, tuple) else 1
        return vector.view(f"{'ui'[is_signed]}{size}").tolist()

    pairs = zip(parts(row[0], name[0] == "S"), parts(row[1], name[:2] == "SD"), strict=True)
    return sum(abs(a * b) for a, b in pairs) >> shader.results[0][0][1] - (name[0] == "S")


def is_left_open(name, shader, row):
    if name.endswith("DotAccSat"):
        return overflows_early(name, shader, row)
    return any(is_open(*row) for names, is_open in LEFT_OPEN.items() if name in names.split())


def agrees(name, ours, theirs, type):
    if type[0] != "float":
        return ours == theirs
    if traits_of(name).exact:
        return repr(ours) == repr(theirs)
    return abs(ours - theirs) <= SLACK[type[1]] * max(1, abs(ours))


def shaders_of(name):
    """Those of the line's typings that Vulkan allows."""
    for typing, literals in MOVES.get(name) or [(each, ()) for each in typings(name)]:
        if any(type[2] is not None for type, _ in [*typing[:-1], *typing[-1]]):
            continue
        if typing[0][0][1] in WRONG_IN_LAVAPIPE.get(name, ()):
            continue
        is_packed = "Dot" in name and not typing[0][1]
        shader = Shader(name, typing, ["PackedVectorFormat4x8Bit"] if is_packed else literals)
        code = spv.assemble(shader.text)
        if reference.is_valid(code, "--target-env", "vulkan1.3"):
            yield shader, code, typing, literals


@pytest.mark.parametrize("name", sorted(LINES.keys() - NOT_ON_LAVAPIPE))
def test_a_line_gives_what_lavapipe_computes(name):
    compared, wrong = 0, []
    for shader, code, typing, literals in shaders_of(name):
        rows = operand_rows(typing, ROWS)
        results = zip(
            by_the_table(code, rows, literals), on_lavapipe(shader, code, rows), strict=True
        )
        for row, (ours, theirs) in zip(rows, results, strict=True):
            if is_decided(name, shader, row, ours) and not is_left_open(name, shader, row):
                compared += 1
                parts = zip(ours, theirs, scalar_types(shader.results), strict=True)
                if not all(agrees(name, *each) for each in parts):
                    wrong.append((typing[0][0][:2], row, ours, theirs))
    assert not wrong, f"{len(wrong)} of {compared}: {wrong[:: len(wrong) // 5 + 1]}"
    assert compared >= ROWS // 8
