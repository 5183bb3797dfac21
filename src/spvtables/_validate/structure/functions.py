"""Functions, their parameters, calls and returns."""

from spvtables._analysis.types.matching import match_logically
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_module, covers
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule
from spvtables._validate.validation import Validation

FUNCTION_TYPE = Rule(
    "function-type",
    "A function names an OpTypeFunction. Its result type, its parameters and what it returns must "
    "all agree with that type.",
)
CALL = Rule("call", "OpFunctionCall names a function, and gives one argument for each parameter.")
RECURSION = Rule(
    "recursion", "In a shader, a function must not call itself, directly or through others."
)

covers("FunctionParameter Return ReturnValue")


@checks("Function", by="types")
def _function(v: Context, words: Words) -> None:
    declared = v.types[words[4]]
    if declared.opcode != OP.TypeFunction:
        found = name_of("Op", v.opcode_of(words[4]))
        message = f"{v.operand(words, 4)} must be an OpTypeFunction, but is an {found}"
        raise Broken(FUNCTION_TYPE, message, at=4)
    if declared.element_id != words[1]:
        result, returned = v.type_name(v.types[words[1]]), v.type_name(declared.element)
        message = f"OpFunction's result type is {result}, but its function type returns {returned}"
        raise Broken(FUNCTION_TYPE, message, at=1, related=(declared.id,))


@checks("FunctionCall", by="operands")
def _call(v: Context, words: Words) -> None:
    callee = v.definitions[words[3]]
    if callee[0] & 0xFFFF != OP.Function:
        found = name_of("Op", callee[0] & 0xFFFF)
        raise Broken(
            CALL, f"only a function can be called, but {v.name(words[3])} is an {found}", at=3
        )
    declared = v.types[callee[4]]
    if callee[1] != words[1]:
        result, returned = v.type_name(v.types[words[1]]), v.type_name(v.types[callee[1]])
        message = (
            f"OpFunctionCall's result type is {result}, but {v.name(words[3])} returns {returned}"
        )
        raise Broken(RESULT_TYPE, message, at=1, related=(words[3],))
    if len(words) - 4 != len(declared.member_ids):
        wanted, given = len(declared.member_ids), len(words) - 4
        message = (
            f"{v.name(words[3])} takes {wanted} argument{'s' * (wanted != 1)}, but gets {given}"
        )
        raise Broken(CALL, message, at=3)
    for at, expected in enumerate(declared.members, 4):
        found_type = v.type_of(words[at])
        if found_type is not expected and not _will_be_legalized(v, found_type, expected):
            message = (
                f"argument {at - 3} is {v.describe(found_type)}, "
                f"but {v.name(words[3])} takes {v.describe(expected)}"
            )
            raise Broken(OPERAND_TYPE, message, at=at, related=(words[3],))


def _will_be_legalized(v: Context, found: TypeInfo, expected: TypeInfo) -> bool:
    """HLSL compilers pass pointers to equal types that are declared twice, and mend that later."""
    if not (v.options.before_hlsl_legalization and found.is_pointer and expected.is_pointer):
        return False
    is_typed = found.opcode == expected.opcode == OP.TypePointer
    return is_typed and match_logically(found.element, expected.element, v.annotations)


@checks_module
def _parameters(v: Validation) -> None:
    words = v.snapshot.words
    for body in v.bodies.all:
        if words[body.start][0] & 0xFFFF != OP.Function:
            continue
        declared = v.types[words[body.start][4]]
        head = range(body.start + 1, body.labels[0] if body.labels else body.stop)
        found = [index for index in head if words[index][0] & 0xFFFF == OP.FunctionParameter]
        if tuple([words[index][1] for index in found]) != declared.member_ids:
            _report_parameters(v, body.start, found, declared)


def _report_parameters(v: Validation, start: int, found: list[int], declared: TypeInfo) -> None:
    function = v.snapshot.words[start][2]
    for number, (index, expected) in enumerate(zip(found, declared.members, strict=False), 1):
        if (stated := v.types[v.snapshot.words[index][1]]) is not expected:
            message = (
                f"parameter {number} of {v.name(function)} is {v.describe(stated)}, "
                f"but its function type has {v.describe(expected)}"
            )
            v.report(FUNCTION_TYPE, message, index, at=1, related=(function, declared.id))
            return
    wanted = len(declared.member_ids)
    message = f"{v.name(function)} has {len(found)} parameters, but its function type has {wanted}"
    if len(found) > wanted:
        v.report(FUNCTION_TYPE, message, found[wanted], related=(function, declared.id))
    else:
        v.warn(FUNCTION_TYPE, message, on=start, at=4)


@checks_module
def _returns(v: Validation) -> None:
    function_at, words = v.bodies.function_at, v.snapshot.words
    for index in v.snapshot.indices(OP.Return, OP.ReturnValue):
        function = function_at[index]
        expected, value = v.type_of(function), words[index][1:]
        if not value and not expected.is_void:
            message = (
                f"{v.name(function)} returns {v.describe(expected)}, so it needs OpReturnValue"
            )
        elif value and expected.is_void:
            message = f"{v.name(function)} returns void, so it needs OpReturn"
        elif value and (found := v.type_of(value[0])) is not expected:
            message = (
                f"OpReturnValue's value is {v.describe(found)}, "
                f"but {v.name(function)} returns {v.describe(expected)}"
            )
        else:
            continue
        v.report(FUNCTION_TYPE, message, index, at=len(value), related=(function,))


@checks_module
def _recursion(v: Validation) -> None:
    if not (v.has(CAPABILITY.Shader) and v.snapshot.indices(OP.FunctionCall)):
        return
    for function in sorted(v.calls.recursive, key=v.snapshot.position.__getitem__):
        for entry in v.calls.entries_in(v.calls.reached_by[function])[:1]:
            message = f"{v.name(function)} calls itself, and the entry point {brief(entry.name)} reaches it"
            on = v.snapshot.position[entry.function]
            if v.is_vulkan:
                v.report(RECURSION, message, on, vuid="VUID-StandaloneSpirv-None-04634")
            else:
                v.warn(RECURSION, message, on=on)
            return
