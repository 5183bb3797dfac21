"""Makes a whole module from a sketch: one instruction, written with types in place of its ids.

    FAdd f32x4 <- f32x4 f32x3 ; vulkan1.3 Fragment

| Operand | Stands for |
|---|---|
| `bool u8 i32 f16 bf16 e4m3` | A value of that scalar type |
| `f32x3 f32x3x4 f32v3 f32vs3` | A vector, a matrix of 4 columns, and vectors sized by a (specialisation) constant |
| `Array(f32,=3)` | A value of any `OpType...`; a pointer is a variable where it can be |
| `=3 ~3 i64=3 bool=True` | A constant and a specialisation constant, `u32` unless a type is given |
| `^f32` | The type itself |
| `#Reduce`, `7` | A literal |
| `%String %Label %Function(f32,u32)` | Such an instruction; a function's first type is its result |
| `%Undef(^f32) %DebugSource(%String)` | Any other instruction, of the core or of the sketch's set |
| `%DebugSource` | An instruction of the set, with the operands of its first example |
| `Struct(f32)'2` | Another declaration of the same type |

`GLSL.std.450:Sin` names an extended instruction. After `;` come `kernel`, a target environment, a
stage, an addressing model, `+Capability`, `-Capability`, `mode:Name` and flags of `spirv-val`.
"""

import re
from functools import cache

import spvtables as spv
from spvtables import grammar
from tests.support import DATA
from tests.support.sketch_needs import declarations_for, described

_ENCODED = {
    "bf16": "16 BFloat16KHR",
    "e4m3": "8 Float8E4M3EXT",
    "e5m2": "8 Float8E5M2EXT",
    "e2m1": "4 Float4E2M1EXT",
    "e2m3": "6 Float6E2M3EXT",
    "e8m0": "8 Float8UnsignedE8M0EXT",
    "mxi8": "8 MXInt8EXT",
}
_MODES = {
    "Fragment": ["OriginUpperLeft"],
    "GLCompute": ["LocalSize 2 2 1"],
    "Geometry": ["InputPoints", "OutputPoints", "OutputVertices 1"],
    "MeshEXT": ["LocalSize 2 2 1", "OutputPoints", "OutputVertices 1", "OutputPrimitivesEXT 1"],
    "TaskEXT": ["LocalSize 2 2 1"],
}
_NO_VARIABLES = ("Generic", "PhysicalStorageBuffer", "Image", "CodeSectionINTEL")
_IN_FUNCTIONS = "DebugScope DebugNoScope DebugDeclare DebugValue DebugLine DebugNoLine".split()
_IN_FUNCTIONS += ["DebugFunctionDefinition", "DebugPrintf", "DebugBreak"]
_BINDLESS = ("ToUNV", "ToImageNV", "ToSamplerNV", "ToSampledImageNV")
_TERMINATORS = ("IgnoreIntersectionKHR", "TerminateRayKHR", "EmitMeshTasksEXT", "Kill")
_TERMINATORS += ("TerminateInvocation", "AbortKHR")


def split_arguments(text):
    """The parts of `a,B(c,d)` between the commas that no bracket encloses."""
    parts, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == "," and not depth:
            parts.append(text[start:index])
            start = index + 1
    return [*parts, text[start:]] if text else []


@cache
def examples():
    """The valid sketches in tests/data/operations by file. `FAdd|FSub ...` there makes two."""
    found = {}
    for path in sorted(DATA.glob("operations/*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            first, _, rest = line.partition(" ")
            prefix, colon, names = first.rpartition(":")
            sketches = [f"{prefix}{colon}{name} {rest}" for name in names.split("|")]
            found.setdefault(path.stem, []).extend(sketches)
    return found


@cache
def _example_operands(name):
    lines = (line for each in examples().values() for line in each if line.split()[0] == name)
    return next(lines, "").partition("<-")[2].partition(";")[0].split()


class Sketch:
    """`text` is the module's assembly, in which the instruction is marked `; sketched`."""

    def __init__(self, line):
        instruction, _, settings = line.partition(";")
        self.settings = settings.split()
        self.environment = self._setting(r"(vulkan|spv|opencl)\d.*", "spv1.6")
        self.flags = [each for each in self.settings if each.startswith("--")]
        left, _, operands = instruction.partition("<-")
        name, *result = left.split()
        self.set, _, self.name = name.rpartition(":")
        self._ids, self._spellings, self._interface = {}, {}, []
        self._strings, self._globals, self._functions = [], [], []
        self._locals, self._body, self._after = [], [], []
        words = [*map(self._type, result), *map(self._operand, operands.split())]
        line = "%it = " * bool(result) + self._instruction(self.name, words) + " ; sketched"
        self._place_of(self.name).append(line)
        self.text = "\n".join(self._lines()) + "\n"

    @property
    def validator_flags(self):
        return ("--target-env", self.environment, *self.flags)

    def binary(self):
        return spv.assemble(self.text, target_env=self.environment)

    def _setting(self, pattern, default):
        return next((each for each in self.settings if re.fullmatch(pattern, each)), default)

    def _instruction(self, name, words):
        if not self.set or f"Op{name}" in described():
            return " ".join([f"Op{name}", *words])
        return " ".join(["OpExtInst", words[0], "%set", name, *words[1:]])

    def _place_of(self, name):
        if f"Op{name}" in described():
            is_global = name == "Undef" or re.match("(Spec)?Constant(?!Pipe)", name)
        elif "Reflection" in self.set:
            return self._after
        else:
            is_global = "Debug" in self.set and name not in _IN_FUNCTIONS
        return self._globals if is_global else self._body

    def _declare(self, key, text, place=None):
        if key not in self._ids:
            self._ids[key] = (
                f"%{re.sub(r'[^A-Za-z0-9]+', '_', key).strip('_')[:24]}_{len(self._ids)}"
            )
            (self._globals if place is None else place).append(f"{self._ids[key]} = {text}")
        return self._ids[key]

    def _type(self, text):
        if match := re.fullmatch(r"(.*)'\d", text):
            first = f"{self._type(match[1])} = "
            line = next(each for each in self._globals if each.startswith(first))
            return self._declare(f"^{text}", line.removeprefix(first))
        if match := re.fullmatch(r"(\w+)x(\d+)", text):
            kind = "Matrix" if re.search(r"x\d+$", match[1]) else "Vector"
            declaration = f"{kind} {self._type(match[1])} {match[2]}"
        elif match := re.fullmatch(r"(\w+)v(s?)(\d+)", text):
            count = self._operand(("~" if match[2] else "=") + match[3])
            declaration = f"VectorIdEXT {self._type(match[1])} {count}"
        elif match := re.fullmatch(r"([iuf])(\d+)", text):
            signed = int(match[1] == "i" and "kernel" not in self.settings)
            declaration = f"Float {match[2]}" if match[1] == "f" else f"Int {match[2]} {signed}"
        elif text in _ENCODED:
            declaration = f"Float {_ENCODED[text]}"
        else:
            name, _, arguments = text.removesuffix(")").partition("(")
            words = [self._operand(each, self._type) for each in split_arguments(arguments)]
            declaration = " ".join([name[0].upper() + name[1:], *words])
        key = self._spellings.setdefault(declaration, text)  # Two spellings may give one type.
        return self._declare(f"^{key}", f"OpType{declaration}")

    def _operand(self, text, plain=None):
        if text[0] == "#" or text.isdecimal():
            return text.removeprefix("#")
        if text[0] == "^":
            return self._type(text[1:])
        if text[0] == "%":
            return self._defined(text)
        if match := re.fullmatch(r"(\w*)([=~])(.+)", text):
            opcode = "OpSpecConstant" if match[2] == "~" else "OpConstant"
            type_id = self._type(match[1] or "u32")
            tail = f"{match[3]} {type_id}" if match[1] == "bool" else f" {type_id} {match[3]}"
            return self._declare(text, opcode + tail)
        return (plain or self._value)(text)

    def _value(self, text):
        type_id = self._type(text)
        match = re.fullmatch(r"(Pointer|UntypedPointerKHR)\(#(\w+).*", text)
        if not match or match[2] in _NO_VARIABLES:
            return self._declare(text, f"OpUndef {type_id}")
        declaration = f"OpVariable {type_id} {match[2]}"
        if match[1] != "Pointer":
            declaration = f"OpUntypedVariableKHR {type_id} {match[2]} {self._type('u32')}"
        if match[2] == "Function":
            return self._declare(text, declaration, self._locals)
        self._interface.append(self._declare(text, declaration))
        return self._interface[-1]

    def _defined(self, text):
        name, _, arguments = text[1:].removesuffix(")").partition("(")
        if name == "Label":
            return "%entry"
        if name == "Main":
            return "%main"
        if name == "String":
            return self._declare(text, f'OpString "{arguments or "main"}"', self._strings)
        if name == "Function":
            return self._function(text, split_arguments(arguments) or ["void"])
        operands = split_arguments(arguments)
        if f"Op{name}" not in described():
            operands = ["^void", *(operands or _example_operands(f"{self.set}:{name}"))]
        words = [self._operand(each) for each in operands]
        return self._declare(text, self._instruction(name, words), self._place_of(name))

    def _function(self, key, types):
        if key not in self._ids:
            function_type = self._type(f"Function({','.join(types)})")
            header = f"{self._type(types[0])} None {function_type}"
            lines = [f"OpFunctionParameter {self._type(each)}" for each in types[1:]] + ["OpLabel"]
            name = self._declare(key, f"OpFunction {header}", self._functions)
            self._functions += [f"{name}_{index} = {each}" for index, each in enumerate(lines)]
            self._functions += ["OpUnreachable", "OpFunctionEnd"]
        return self._ids[key]

    def _lines(self):
        is_kernel, is_vulkan = "kernel" in self.settings, self.environment.startswith("vulkan")
        stages = "|".join(each.name for each in grammar.enumerants("ExecutionModel"))
        stage = self._setting(stages, "GLCompute" * is_vulkan)
        addressing = self._setting("Logical|Physical.*", "Physical64" if is_kernel else "Logical")
        header = f"%main = OpFunction {self._type('void')} None {self._type('Function(void)')}"
        lines = [f'%set = OpExtInstImport "{self.set}"'] * bool(self.set)
        lines.append(f"OpMemoryModel {addressing} {'OpenCL' if is_kernel else 'Vulkan'}")
        lines += ["OpSamplerImageAddressingModeNV 64"] * self.name.endswith(_BINDLESS)
        if stage:
            lines.append(
                " ".join([f'OpEntryPoint {stage} %main "main"', *{}.fromkeys(self._interface)])
            )
        modes = [each[5:] for each in self.settings if each.startswith("mode:")]
        lines += [f"OpExecutionMode %main {mode}" for mode in _MODES.get(stage, []) + modes]
        lines += [*self._strings, *self._globals, *self._functions, header, "%entry = OpLabel"]
        lines += [*self._locals, *self._body, *["OpReturn"] * (self.name not in _TERMINATORS)]
        lines += ["OpFunctionEnd", *self._after]
        return [*declarations_for("\n".join(lines), self.settings, self.set), *lines]
