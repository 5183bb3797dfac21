"""The stored cases of the optimiser's passes: tests/data/optimize/passes/PASS.txt.

    === what the case shows         "(with NAME ...)" runs further passes, and "(spv1.3)" is a version
    %x = OpIAdd %uint %a %uint_0    declarations, then the rest of `main`, then other functions
    --- becomes                     or "--- stays" for a near miss, with nothing after it
    ...                             the module afterwards, less what all cases share

`SPVTABLES_REFRESH=1 pytest tests/optimize/test_passes.py` writes what follows "becomes" anew.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import spvtables as spv
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from spvtables._optimize.driver import optimize_program
from tests.support import DATA

FILES = sorted((DATA / "optimize" / "passes").glob("*.txt"))

_SHARED = """
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %data
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Data Block
OpMemberDecorate %Data 0 Offset 0
OpDecorate %words ArrayStride 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%v2uint = OpTypeVector %uint 2
%v4uint = OpTypeVector %uint 4
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%uint_0 = OpConstant %uint 0
%uint_1 = OpConstant %uint 1
%uint_2 = OpConstant %uint 2
%uint_3 = OpConstant %uint 3
%float_0 = OpConstant %float 0
%float_1 = OpConstant %float 1
%float_3 = OpConstant %float 3
%pair = OpTypeArray %uint %uint_2
%words = OpTypeRuntimeArray %uint
%Data = OpTypeStruct %words
%to_data = OpTypePointer StorageBuffer %Data
%to_word = OpTypePointer StorageBuffer %uint
%to_uint = OpTypePointer Function %uint
%to_pair = OpTypePointer Function %pair
%action = OpTypeFunction %void
%formula = OpTypeFunction %uint %uint
%data = OpVariable %to_data StorageBuffer
%main = OpFunction %void None %action
%entry = OpLabel
%in = OpAccessChain %to_word %data %uint_0 %uint_0
%in2 = OpAccessChain %to_word %data %uint_0 %uint_1
%out = OpAccessChain %to_word %data %uint_0 %uint_2
%a = OpLoad %uint %in
%b = OpLoad %uint %in2
%c = OpULessThan %bool %a %b
%bit = OpBitwiseAnd %uint %a %uint_1
%f = OpBitcast %float %a
%v = OpCompositeConstruct %v4uint %a %b %a %b
""".strip().splitlines()
_SECTIONS = [
    "OpCapability",
    "OpExtension",
    "%\\w+ = OpExtInstImport",
    "OpMemoryModel",
    "OpEntryPoint",
    "OpExecutionMode",
    "%\\w+ = OpString",
    "OpName|OpMemberName",
    "OpDecorate|OpMemberDecorate",
    "%\\w+ = Op(Type|Const|Spec|Undef|Variable \\S+ [^F])",
    "%main = |%entry = ",
    "%\\w+ = OpVariable",
]


@dataclass
class Case:
    path: Path
    title: str
    source: str
    after: str | None

    def __str__(self):
        return f"{self.path.stem}: {self.title}"

    def before(self):
        code, *functions = re.split(r"(?m)^(?=%\w+ = OpFunction )", self.source)
        lines = [*_SHARED, *code.splitlines(), "OpReturn", "OpFunctionEnd"]
        names = re.findall(r"%([a-zA-Z]\w*) =", "\n".join([*lines, *functions]))
        lines = sorted([*lines, *[f'OpName %{name} "{name}"' for name in names]], key=_section)
        text = "\n".join([*lines, *functions])
        version = re.search(r"\((spv1.\d)\)", self.title)
        used = re.findall(r"(%\w+) = OpVariable \S+ [^F]", code) if not version else []
        text = text.replace(
            '"main" %data', " ".join(['"main"', *(["%data"] * (not version)), *used])
        )
        return spv.decode(spv.assemble(text, target_env=version[1] if version else "spv1.5"))

    def optimized(self):
        further = re.search(r"\(with ([\w ]+)\)", self.title)
        program = lower(self.before())
        optimize_program(program, passes=[self.path.stem, *(further[1].split() if further else ())])
        return lift(program)


def _section(line):
    found = (at for at, pattern in enumerate(_SECTIONS) if re.match(pattern, line))
    return next(found, len(_SECTIONS))


def shown(module):
    lines = [line.strip() for line in spv.disassemble(module).splitlines()]
    hidden = (";", "OpName", "OpMemberName", "OpEntryPoint")
    text = "".join(f"{e}\n" for e in lines if e not in _SHARED and not e.startswith(hidden))
    new = {}
    text = re.sub(r"%\d+\b", lambda id: new.setdefault(id[0], f"%{len(new) + 1}"), text)
    return text.replace("OpReturn\nOpFunctionEnd\n", "", 1)


def cases_in(path):
    cases = []
    for part in path.read_text().split("=== ")[1:]:
        title, source, verdict, after = re.fullmatch(
            r"(?s)(.*?)\n(.*?)--- (becomes|stays)\n(.*)", part
        ).groups()
        cases.append(Case(path, title, source, after.strip() if verdict == "becomes" else None))
    return cases


def refresh(path):
    parts = [
        f"=== {case.title}\n{case.source}--- "
        + ("stays\n" if case.after is None else f"becomes\n{shown(case.optimized())}")
        for case in cases_in(path)
    ]
    path.write_text("\n".join(parts))
