"""Inputs with the reference's results. tests/conformance holds each against the reference itself."""

from tests.support import DATA

# The files in data/expected are <shader>.<key>.txt, as spirv-dis prints them with these flags.
FLAG_SETS = {
    "default": [],
    "bare": ["--raw-id", "--no-indent", "--no-header"],
    "structured": ["--comment", "--nested-indent", "--reorder-blocks"],
    "colored": ["--color", "--offsets", "--comment"],
}
LISTINGS = [
    (DATA / "shaders" / f"{path.name.split('.')[0]}.spv", FLAG_SETS[path.name.split(".")[1]], path)
    for path in sorted((DATA / "expected").glob("*.txt"))
]


def constant(declaration, literal):
    return f"%1 = OpType{declaration}\n%2 = OpConstant %1 {literal}"


GLSL = '%1 = OpExtInstImport "GLSL.std.450"\n'
# text -> the last words of its binary
ACCEPTED = {
    constant("Int 32 0", "010"): [8],
    constant("Int 32 1", "+5"): [5],
    constant("Int 32 1", "-0x10"): [0xFFFFFFF0],
    constant("Int 16 1", "0xffff"): [0xFFFFFFFF],
    constant("Int 64 1", "-2"): [0xFFFFFFFE, 0xFFFFFFFF],
    constant("Float 32", "1.00000005960464477539062500000001"): [0x3F800001],
    constant("Float 32", "1.000000059604644775390625"): [0x3F800000],
    constant("Float 32", "-1e-50"): [0x80000000],
    constant("Float 32", "0x1.8p128"): [0x7FC00000],
    constant("Float 32", "0x1p200"): [0x7F800000],
    constant("Float 32", "0x1.fffffffp0"): [0x3FFFFFFF],
    constant("Float 64", "0.1"): [0x9999999A, 0x3FB99999],
    constant("Float 4 Float4E2M1EXT", "-1.5"): [0xB],
    constant("Float 8 Float8UnsignedE8M0EXT", "0.125"): [0x7C],
    constant("Float 8 MXInt8EXT", "-1.984375"): [0x81],
    constant("Float 16", "0.3"): [0x34CC],
    constant("Float 16", "65535"): [0x7BFF],
    constant("Float 16 BFloat16KHR", "0.3"): [0x3E99],
    constant("Float 8 Float8E5M2EXT", "0x1p16"): [0x7C],
    constant("Float 8 Float8E4M3EXT", "0x1p8"): [0x78],
    'OpSourceExtension "a"b"c"': [0x22622261, 0x63],
    'OpSourceExtension "a\\\\\\"\\n" ; "': [0x6E225C61, 0],
    'OpSourceExtension "a;\r\n"': [0x0A0D3B61, 0],
    "%a ; comment\n=\nOpLoad %b\n%c\nAligned\n4 OpNop": [0x6003D, 1, 2, 3, 2, 4, 0x10000],
    "OpStore %a %b Nontemporal|None|Aligned 8": [1, 2, 6, 8],
    "%a = OpImageRead %b %c %d Lod|Bias %e %f": [3, 5, 6],
    "OpCapability DemoteToHelperInvocationEXT": [5379],
    "%a = OpLoad !7 !8 1.5 -1 %a": [0x7003D, 7, 1, 8, 0x3FC00000, 0xFFFFFFFF, 1],
    "OpStore %a %b\n!5": [0x4003E, 1, 2, 5],
    "OpNop !5 6": [0x10000, 5, 6],
    'OpUnknown ( 9999,3) %a "b"': [0x3270F, 1, 0x62],
    "%1 = OpSpecConstantOp %2 CompositeExtract %3 4 5": [81, 3, 4, 5],
    "%1 = OpTypeInt 64 1\n%2 = OpUndef %1\nOpSwitch %2 %3 -1 %4": [3, 0xFFFFFFFF, 0xFFFFFFFF, 4],
    GLSL + "%2 = OpExtInst %3 %1 Sqrt %4": [1, 31, 4],
    '%1 = OpExtInstImport "NonSemantic.Own"\n%2 = OpExtInst %3 %1 010 %1': [1, 10, 1],
    'OpUnknown(11,3) %1 "GLSL.std.450" %2 = OpExtInst %3 %1 Sqrt %4': [1, 31, 4],
    "%1 = OpLabel %1 = OpLabel": [0x200F8, 1, 0x200F8, 1],
    "; only a comment": [0x10600, 0x70000, 1, 0],
    "; Version: 1.9\n; Version: 1.2\n": [0x10200, 0x70000, 1, 0],
}
# text -> the last line that spirv-dis --handle-unknown-opcodes --no-indent prints of its binary
PRINTED = {
    "%1 = OpTypePointer !9999 %2 %3 = OpUndef %1": "%3 = OpUndef %1",
    "%1 = OpTypePipe !9 %2 = OpUndef %1": "%2 = OpUndef %1",
    "OpUnknown(22,4) %1 8 77 %2 = OpTypeVector %1 4": "%v41 = OpTypeVector %1 4",
    '%1 = OpVariable %2 !9999 OpName %1 "late"': 'OpName %late "late"',
    GLSL + 'OpUnknown(12,6) %2 %3 %1 999 %2 OpName %3 "late"': 'OpName %3 "late"',
    constant("Float 6 Float6E2M3EXT", "7.5"): "%fp6e2m3_0x1_ep_2 = OpConstant %fp6e2m3 0x1.ep+2",
    constant("Float 8 MXInt8EXT", "!0x80"): "%mxint8_n0x1p_1 = OpConstant %mxint8 -0x1p+1",
    constant(
        "Float 8 Float8UnsignedE8M0EXT", "!0"
    ): "%fp8e8m0_0x1pn127 = OpConstant %fp8e8m0 0x1p-127",
    '%1 = OpExtInstImport "NonSemantic.DebugPrintf" %2 = OpExtInst %3 %1 1': "%3 = OpExtInst %2 %1 1",
    "%1 = OpPhi %2 %3": "%2 = OpPhi %1 %3",
    "OpLoopControlINTEL": "OpUnknown(5887, 1)  ; note: ID bound may be incorrect after reassembly",
}
# text -> (line, column, part of our message)
REFUSED = {
    "OpNop\n  OpCapabilty Shader": (2, 3, "did you mean OpCapability"),
    constant("Float 4 Float4E2M1EXT", "6.1"): (2, 20, "too large"),
    constant("Float 8 Float8UnsignedE8M0EXT", "3"): (2, 20, "the nearest value is 2.0"),
    constant("Float 8 Float8UnsignedE8M0EXT", "0"): (2, 20, "out of the range"),
    constant("Float 8 MXInt8EXT", "-2"): (2, 20, "write !0x80"),
    "OpCapability Shadr": (1, 14, "did you mean Shader"),
    "OpCapability 1": (1, 14, "a value of Capability"),
    "OpStore %1\nOpNop": (1, 9, "an id (Object)"),
    "OpStore %1 2": (1, 12, "starts with %"),
    "OpStore %1 %2 Aligned": (1, 22, "the end of the text"),
    "OpStore %1 %2 Volatile|": (1, 15, "MemoryAccess"),
    "OpReturnValue %1 %2": (1, 18, "one operand too many"),
    "%1=OpLabel": (1, 1, "white space"),
    "%a.b = OpLabel": (1, 1, "not an id"),
    "OpBranch %": (1, 10, "not an id"),
    "OpBranch %a%b": (1, 10, "not an id"),
    "OpLabel": (1, 1, "has a result"),
    "%1 = OpNop": (1, 1, "no result"),
    "OpNop\fOpNop": (1, 1, "unknown opcode"),
    'OpName %1 "open\nOpNop': (1, 11, "no closing quote"),
    "OpName %1 main": (1, 11, "double quotes"),
    "%1 = OpTypeVoid\n%1 = OpTypeBool": (2, 1, "already defined"),
    "%1 = OpTypeFloat 32 BFloat16KHR": (1, 21, "width 16"),
    "%1 = OpConstant %2 3": (1, 20, "earlier OpTypeInt"),
    "OpSwitch %1 %2 3 %4": (1, 16, "selector"),
    constant("Int 32 0", "-0"): (2, 20, "negative"),
    constant("Int 32 0", "08"): (2, 20, "octal"),
    constant("Int 32 0", "1_0"): (2, 20, "expected an integer"),
    constant("Int 32 0", "\u0661"): (2, 20, "expected an integer"),
    constant("Int 16 1", "65535"): (2, 20, "does not fit"),
    constant("Float 32", "1e39"): (2, 20, "too large"),
    constant("Float 32", "0x1P1"): (2, 20, "lower-case p"),
    constant("Float 64", "nan"): (2, 20, "0x1.8p+1024"),
    constant("Float 16", "65536"): (2, 20, "too large"),
    '%1 = OpExtInstImport "GLSL.std.45"': (1, 22, "did you mean GLSL.std.450"),
    GLSL + "%2 = OpExtInst %3 %1 Sqr %4": (2, 22, "Sqrt"),
    GLSL + "%2 = OpExtInst %3 %1 Sqrt %4 %5": (2, 30, "too many"),
    GLSL + "%2 = OpExtInst %3 %4 Sqrt %4": (2, 19, "OpExtInstImport"),
    "%1 = OpSpecConstantOp %2 Load %3": (1, 26, "OpSpecConstantOp allows"),
    "; Version: 1.3\n%1 = OpCopyLogical %2 %3": (2, 6, "it needs 1.4"),
    "OpCapability !1 Shader": (1, 17, "after '!'"),
    "!4294967296": (1, 1, "32-bit"),
    "OpUnknown(1, 3) 2": (1, 18, "1 more operands"),
    "OpUnknown(12,5) %1 %2 %3 4": (1, 23, "OpExtInstImport"),
    '%1 = OpExtInstImport !1 "x"': (1, 25, "unknown extended"),
    "OpUnknown(1, 0)": (1, 14, "word count"),
    "%1 = OpUnknown(1, 1)": (1, 6, "as an operand"),
    "%1 = OpTypeStruct" + " %2" * 65534: (1, 1, "65,535"),
    "": (1, 1, "empty"),
}
