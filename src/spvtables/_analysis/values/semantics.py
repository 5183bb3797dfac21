"""What an operation computes on Python numbers, and what else the table of semantics says of it.

An operation is known by the IR's name for it, such as "IAdd" or "GLSL.FClamp".
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from spvtables._analysis.values.float_controls import DEFAULT_CONTROLS, FloatControls
from spvtables._analysis.values.library import Operation
from spvtables._analysis.values.number_library import NumberLibrary
from spvtables._binary.tables.known import OP
from spvtables._binary.words.numbers import FLOAT_FORMATS
from spvtables._generated.groups import READS_MEMORY, WRITES_MEMORY
from spvtables._generated.semantics import LINES, NEED_NEIGHBOURS

_library = lru_cache(maxsize=4096)(NumberLibrary)


class Traits(NamedTuple):
    """An operation is `pure` if it has a line. Of any other, `reads` and `writes` tell the least.

    It is `exact` if Vulkan demands the correctly rounded result, and `partial` if some operands
    leave it undefined. With the operand `absorbs`, the result is that one whatever the other is.
    """

    pure: bool
    commutative: bool
    exact: bool
    partial: bool
    reads: bool
    writes: bool
    neighbours: bool
    absorbs: int | None


@cache
def traits_of(name: str) -> Traits:
    _, traits, absorbs, text = LINES.get(name, ((), (), None, ""))
    opcode = None if "." in name else OP[name]
    return Traits(
        pure=name in LINES,
        commutative="commutative" in traits,
        exact=name in LINES and "approximate" not in traits,
        partial="undefined:" in text,
        reads=opcode in READS_MEMORY,
        writes=opcode in WRITES_MEMORY,
        neighbours=name in NEED_NEIGHBOURS,
        absorbs=absorbs,
    )


def evaluate(
    name: str,
    result: Any,
    operands: Sequence[tuple[Any, Any]],
    controls: FloatControls = DEFAULT_CONTROLS,
) -> Any:
    """The result of a well-typed operation. What is unknown or undefined is None, part by part.

    `result` is a type, and `operands` holds each value with its type, which is None for a literal.
    A scalar is a bool, an int that is signed as its type is, or a float. A composite is a tuple.
    """
    if name not in LINES:
        return None
    operation = Operation.of(name, result, [type for _, type in operands], controls)
    for kind, width, _ in (types := operation.operands + operation.results):
        if kind.endswith("int") and not 0 < width <= 64:
            return None
    if any(each[0] == "float" and each not in FLOAT_FORMATS for each in types):
        return None
    return _library(operation).apply([value for value, _ in operands[: len(operation.operands)]])
