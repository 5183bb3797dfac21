"""Small modules about decorations, modes, built-ins, locations and layouts, in short_form's style.

Many are invalid. Those that take `chance` are drawn at random, and lie close to the line between.
"""

from spvtables import grammar

VULKAN = ("--target-env", "vulkan1.3")
_WORKGROUP = ["LocalSize 1 1 1"]
_MESH = [*_WORKGROUP, "OutputVertices 3", "OutputPrimitivesEXT 3", "OutputTrianglesEXT"]
# Each stage of Vulkan, with the modes that it needs.
STAGES = {
    "Vertex": [],
    "TessellationControl": [],
    "TessellationEvaluation": [],
    "Geometry": ["InputPoints", "OutputPoints"],
    "Fragment": ["OriginUpperLeft"],
    "GLCompute": _WORKGROUP,
    "TaskEXT": _WORKGROUP,
    "MeshEXT": _MESH,
    "MeshNV": _MESH,
    "RayGenerationKHR": [],
    "IntersectionKHR": [],
    "ClosestHitKHR": [],
    "MissKHR": [],
}
_SCALAR_TYPES = {2: "half", 4: "float", 8: "double"}
_PARAMETERS = {"LiteralString": '"a"', "LiteralInteger": "4", "LiteralFloat": "1"}


def needs_of(kind, name):
    """The lines that enable an enumerant."""
    info = grammar.enumerant(kind, name)
    lines = [f'OpExtension "{each}"' for each in info.extensions[-1:]]
    preferred = sorted(info.capabilities, key=lambda each: (each == "Kernel", each.endswith("NV")))
    for capability in preferred[:1]:
        if capability != "Kernel":
            lines += [f"OpCapability {capability}", *needs_of("Capability", capability)]
    return lines


def entry_point(stage, modes=None):
    stated = STAGES[stage] if modes is None else modes
    return [
        *needs_of("ExecutionModel", stage),
        f'OpEntryPoint {stage} %main "main" ...',
        *(f"OpExecutionMode{'Id' * ('%' in mode)} %main {mode}" for mode in stated),
    ]


def _with_parameters(kind, name):
    words = [name]
    for parameter in grammar.enumerant(kind, name).parameters:
        if parameter.kind.startswith("Id"):
            words.append("%uint_3")
        else:
            words.append(_PARAMETERS.get(parameter.kind, "!0"))
    return " ".join(words)


def with_mode(stage, mode):
    modes = [each for each in STAGES[stage] if each.split()[0] != mode]
    modes.append(_with_parameters("ExecutionMode", mode))
    return [*needs_of("ExecutionMode", mode), *entry_point(stage, modes)]


TARGETS = [
    *("%S 0", "%S", "%arr_int_2", "%ptr_Private_int", "%int_1", "%spec", "%sum", "%main"),
    *("%var_Function_int", "%var_Private_int", "%var_Input_float", "%var_Workgroup_int"),
]


def with_decoration(target, decoration):
    stated = _with_parameters("Decoration", decoration)
    opcode = "OpMemberDecorate" if " " in target else f"OpDecorate{'Id' * ('%' in stated)}"
    return [
        *needs_of("Decoration", decoration),
        "%uint_3 = OpConstant %uint 3",
        "%S = OpTypeStruct %int",
        "%spec = OpSpecConstant %int 1",
        "%sum = OpIAdd %int %int_1 %int_1",
        f"{opcode} {target} {stated}",
    ]


def type_name(shape):
    """The short form's name for the type of a built-in."""
    name = {"float": "float", "int": "uint", "bool": "bool"}[shape.scalar]
    name = f"v{shape.components}{name}" if shape.components > 1 else name
    name = f"m{shape.columns}{name}" if shape.columns > 1 else name
    return name if shape.length is None else f"arr_{name}_{shape.length or 3}"


def with_built_in(chance, name, type, stage):
    storage = chance.choice(["Input"] * 5 + ["Output"] * 4 + ["Private"])
    if chance.random() < 0.15:
        type = chance.choice(["float", "uint", "v3uint", "v4float", "arr_float_2", "double"])
    lines, target = [], "%v"
    if chance.random() < 0.3:
        lines += [f"%S = OpTypeStruct %{type}", "OpDecorate %S Block"]
        type, target = "S", "%S 0"
    if chance.random() < (0.6 if stage.startswith(("Mesh", "Tess", "Geo")) else 0.1):
        type = f"arr_{type}_{chance.choice([3, 3, 4])}"
    extra = {"Fragment": "Flat", "MeshEXT": "PerPrimitiveEXT"}.get(stage, "Patch")
    for decoration in (f"BuiltIn {name}", *[extra] * (chance.random() < 0.7)):
        lines.append(f"Op{'Member' * (' ' in target)}Decorate {target} {decoration}")
    lines.append(f"%v = OpVariable %ptr_{storage}_{type} {storage}")
    if chance.random() < 0.85:
        lines.append(f"%x = OpLoad %{type} %v")
    patch = ["OpCapability Tessellation"] if extra == "Patch" else []
    return [*needs_of("BuiltIn", name), *patch, *entry_point(stage), *lines]


def with_locations(chance):
    """Two variables that may overlap."""
    stage, storage = chance.choice(list(STAGES)[:5]), chance.choice(["Input", "Output"])
    lines = entry_point(stage)

    def some_type():
        type = chance.choice(
            "float float v2float v3float v4float double v3double m2v2float".split()
        )
        while chance.random() < 0.25:
            type = f"arr_{type}_{chance.randint(1, 3)}"
        return type

    def place(opcode_and_target, type):
        lines.append(f"{opcode_and_target} Location {chance.randint(0, 5)}")
        if "m2" not in type and chance.random() < 0.4:
            lines.append(f"{opcode_and_target} Component {chance.randint(0, 3)}")

    for name in "AB":
        type = some_type()
        if chance.random() < 0.25:
            members = [type, some_type()]
            lines += [f"%{name} = OpTypeStruct %{' %'.join(members)}", f"OpDecorate %{name} Block"]
            for number, member in enumerate(members):
                place(f"OpMemberDecorate %{name} {number}", member)
            type = name
        else:
            place(f"OpDecorate %v{name}", type)
        type = f"arr_{type}_3" if chance.random() < 0.3 else type
        lines.append(f"%v{name} = OpVariable %ptr_{storage}_{type} {storage}")
        if (stage, storage) == ("Fragment", "Input"):
            lines.append(f"OpDecorate %v{name} Flat")
    return lines


class _Buffer:
    """Lays a random struct out nearly as one set of rules asks. A part is (id, alignment, size)."""

    def __init__(self, chance, least_alignment, is_scalar):
        self.lines = []
        self._chance = chance
        self._least_alignment = least_alignment
        self._is_scalar = is_scalar

    def struct(self, depth):
        parts, offset, alignment = [], 0, self._least_alignment
        for _ in range(self._chance.randint(1, 3)):
            matrix = []
            id, aligned, size = self._part(depth, matrix)
            offset = self._near(offset, aligned)
            parts.append((id, [f"Offset {offset}", *matrix]))
            offset, alignment = offset + size, max(alignment, aligned)
        id = self._declare(f"OpTypeStruct {' '.join(id for id, _ in parts)}")
        for number, (_, decorations) in enumerate(parts):
            self.lines += [f"OpMemberDecorate {id} {number} {each}" for each in decorations]
        return id, alignment, offset

    def _part(self, depth, matrix):
        chance, kind = self._chance, self._chance.random()
        if depth < 3 and kind < 0.2:
            element, alignment, size = self._part(depth + 1, matrix)
            alignment, length = max(alignment, self._least_alignment), chance.randint(1, 3)
            id, stride = self._declare(f"OpTypeArray {element} %uint_{length}"), self._near(
                size, alignment
            )
            self.lines.append(f"OpDecorate {id} ArrayStride {stride}")
            return id, alignment, stride * length
        if depth < 3 and kind < 0.4:
            return self.struct(depth + 1)
        width, count = chance.choice([2, 4, 4, 4, 8]), chance.randint(1, 4)
        alignment = width if self._is_scalar else width * (4 if count == 3 else count)
        if count > 1 and kind < 0.55:
            alignment = max(alignment, self._least_alignment)
            stride = self._near(width * count, alignment)
            matrix += [f"MatrixStride {stride}", chance.choice(["RowMajor", "ColMajor"])]
            return f"%m{count}v{count}{_SCALAR_TYPES[width]}", alignment, stride * count
        id = f"%v{count}{_SCALAR_TYPES[width]}" if count > 1 else f"%{_SCALAR_TYPES[width]}"
        return id, chance.choice([alignment, alignment, width]), width * count

    def _declare(self, declaration):
        id = f"%T{len(self.lines)}"
        self.lines.append(f"{id} = {declaration}")
        return id

    def _near(self, number, multiple):
        error = self._chance.choice([-16, -4, -2, 4, 8]) if self._chance.random() < 0.08 else 0
        return max(0, -(-number // multiple) * multiple + error)


def with_buffer(chance, *, is_scalar):
    storage = chance.choice(["Uniform", "StorageBuffer"])
    buffer = _Buffer(chance, 16 if storage == "Uniform" and not is_scalar else 1, is_scalar)
    block = buffer.struct(0)[0]
    return [
        'OpExtension "SPV_KHR_storage_buffer_storage_class"',
        'OpEntryPoint GLCompute %main "main"',
        *buffer.lines,
        f"OpDecorate {block} Block",
        f"%v = OpVariable %ptr_{storage}_{block[1:]} {storage}",
        "OpDecorate %v DescriptorSet 0",
        "OpDecorate %v Binding 0",
    ]
