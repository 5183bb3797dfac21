"""Instructions that state a type which their operand must fit, and values that cannot be void."""

from spvtables._analysis.types.matching import match_logically
from spvtables._binary.operands.anatomy import Words
from spvtables._validate.computations.operation import RESULT, Operation
from spvtables._validate.context import Context
from spvtables._validate.registry import checks


@checks("CopyObject PoisonKHR", by="types")
def _has_value(v: Context, words: Words) -> None:
    op = Operation(v, words)
    op.expect(RESULT, not op.result_type().is_void, "a type that has values")


@checks("AbortKHR", by="types")
def _message(v: Context, words: Words) -> None:
    op, stated = Operation(v, words), v.types[words[1]]
    op.expect_origin(1, stated.id, "a type")
    op.expect(2, match_logically(stated, op.type(2)), f"built like {v.describe(stated)}")


@checks("ConstantFunctionPointerINTEL")
def _function_pointer(v: Context, words: Words) -> None:
    op, function_type = Operation(v, words), v.types[v.definitions[words[3]][4]]
    is_fit = op.result_type().element is function_type
    op.expect(RESULT, is_fit, f"a pointer to {v.type_name(function_type)}")
