"""Completes a few lines of assembly into a module, so that a test states only what it is about.

Lines may come in any order: each goes to its section. Code outside a function goes into %main.
A line that ends in "; global" stays among the declarations, and "..." after an entry point's name
lists every global variable. Whatever is missing is added: the capability Shader, a memory model, a compute entry point, and
these ids wherever they are used and not defined:

    %void %bool %int %uint %float %half %double %long %ulong %short %ushort %char %uchar
    %v3float %m4v3float             vectors and matrices of those
    %int_7 %int_n1 %float_2 %true %false    constants
    %null_T %undef_T                a null or undefined value of the type %T
    %ptr_Function_T %var_Private_T  a pointer type and a variable
    %arr_T_4 %rarr_T %fn_T_U        arrays, and a function type that returns %T
    %glsl %opencl                   the imported sets
"""

import re

from spvtables import grammar
from spvtables._generated import roles

SCALARS = {
    "void": ("OpTypeVoid", None),
    "bool": ("OpTypeBool", None),
    "float": ("OpTypeFloat 32", None),
    "half": ("OpTypeFloat 16", "Float16"),
    "double": ("OpTypeFloat 64", "Float64"),
    **{
        prefix
        + name: (f"OpTypeInt {width} {int(not prefix)}", f"Int{width}" if width != 32 else None)
        for name, width in (("char", 8), ("short", 16), ("int", 32), ("long", 64))
        for prefix in ("", "u")
    },
}
_PATTERNS = [
    (r"true", "OpConstantTrue %bool"),
    (r"false", "OpConstantFalse %bool"),
    (r"glsl", 'OpExtInstImport "GLSL.std.450"'),
    (r"opencl", 'OpExtInstImport "OpenCL.std"'),
    (r"v(\d+)([a-z]+)", r"OpTypeVector %\2 \1"),
    (r"m(\d)(v\d[a-z]+)", r"OpTypeMatrix %\2 \1"),
    (rf"({'|'.join(SCALARS)})_(\d+)", r"OpConstant %\1 \2"),
    (rf"({'|'.join(SCALARS)})_n(\d+)", r"OpConstant %\1 -\2"),
    (r"null_(\w+)", r"OpConstantNull %\1"),
    (r"undef_(\w+)", r"OpUndef %\1"),
    (r"ptr_([A-Za-z]+)_(\w+)", r"OpTypePointer \1 %\2"),
    (r"var_([A-Za-z]+)_(\w+)", r"OpVariable %ptr_\1_\2 \1"),
    (r"arr_(\w+)_(\d+)", r"OpTypeArray %\1 %uint_\2"),
    (r"rarr_(\w+)", r"OpTypeRuntimeArray %\1"),
]
_GLOBALS = roles.SECTION_NAMES.index("globals")
_LOCAL_VARIABLES, _CODE, _FUNCTIONS = _GLOBALS + 1, _GLOBALS + 2, _GLOBALS + 3


def completed(lines):
    sections = _Sections(lines)
    text = "\n".join(lines)
    is_kernel = bool(re.search(r"OpCapability Kernel|OpEntryPoint Kernel|%opencl\b", text))
    sections.add(f"OpCapability {'Kernel' if is_kernel else 'Shader'}")
    if "OpMemoryModel" not in text:
        if is_kernel:
            sections.add("OpCapability Addresses")
        sections.add(f"OpMemoryModel {'Physical64 OpenCL' if is_kernel else 'Logical GLSL450'}")
    if "OpEntryPoint" not in text:
        sections.add(f'OpEntryPoint {"Kernel" if is_kernel else "GLCompute"} %main "main" ...')
    if "OpExecutionMode" not in text and not is_kernel:
        stage = re.search(r"OpEntryPoint (\w+) %main", text)
        mode = {"GLCompute": "LocalSize 1 1 1", "Fragment": "OriginUpperLeft"}
        if mode := mode.get(stage[1] if stage else "OpEntryPoint" not in text and "GLCompute"):
            sections.add(f"OpExecutionMode %main {mode}")
    return sections.filled_with(lines)


class _Sections:
    def __init__(self, lines):
        self._lines = [[] for _ in range(_FUNCTIONS + 1)]
        self._defined = {name for line in lines for name in re.findall(r"^%(\w+) =", line)}
        self._inside = False
        self._late = []

    def add(self, line):
        opcode = re.search(r"Op\w+", line)[0]
        number = grammar.instruction(opcode).opcode if opcode != "OpUnknown" else None
        self._inside |= number in roles.BODY_STARTS
        section = _FUNCTIONS if self._inside else self._section(number, line)
        self._inside &= number not in roles.BODY_ENDS
        if section < _GLOBALS:
            self._late.append(line)
        else:
            self._define_ids_of(line)
        if not (opcode == "OpCapability" and line in self._lines[section]):
            self._lines[section].append(line)

    def filled_with(self, lines):
        for line in lines:
            self.add(line)
        for line in self._late:
            self._define_ids_of(line)
        main = []
        if "main" not in self._defined:
            code = self._lines[_LOCAL_VARIABLES] + self._lines[_CODE]
            last = grammar.instruction(re.search(r"Op\w+", code[-1])[0]).opcode if code else None
            code += [] if last in roles.TERMINATORS else ["OpReturn"]
            main = [
                "%main = OpFunction %void None %fn_void",
                "%entry = OpLabel",
                *code,
                "OpFunctionEnd",
            ]
            self._define_ids_of(main[0])
        head = [line for section in self._lines[: _GLOBALS + 1] for line in section]
        variables = re.findall(r"^(%\w+) = Op\w*Variable", "\n".join(head), re.M)
        text = "\n".join([*head, *self._lines[_FUNCTIONS], *main, ""])
        return re.sub(
            r'(?<=") \.\.\.$', "".join(f" {each}" for each in variables), text, flags=re.M
        )

    def _section(self, number, line):
        if number in roles.VARIABLES:
            return _LOCAL_VARIABLES if " Function" in line else _GLOBALS
        if line.endswith("; global") or " = OpUndef" in line:
            return _GLOBALS
        return roles.SECTIONS.get(number, _CODE)

    def _define_ids_of(self, line):
        for name in re.findall(r"%(\w+)", line):
            if name not in self._defined and (definition := _definition(name)):
                self._defined.add(name)
                inside, self._inside = self._inside, False
                if capability := SCALARS.get(name, (None, None))[1]:
                    self.add(f"OpCapability {capability}")
                self.add(f"%{name} = {definition}")
                self._inside = inside


def _definition(name):
    if name in SCALARS:
        return SCALARS[name][0]
    if name.startswith("fn_"):
        return "OpTypeFunction " + " ".join(f"%{each}" for each in name.split("_")[1:])
    for pattern, template in _PATTERNS:
        if match := re.fullmatch(pattern, name):
            return match.expand(template)
    return None
