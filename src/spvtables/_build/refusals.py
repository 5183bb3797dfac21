"""What Python would work out at once, and so cannot do with a value that exists only in a shader."""

from typing import Any, NoReturn

from spvtables._core.errors import EditError
from spvtables._core.pickling import public

TRUTH = (
    "write `with b.if_(x):` for `if`, b.while_() for `while`, & | ~ for `and`, `or` and `not`, "
    "(a < x) & (x < c) for a < x < c, b.select() for a choice, and b.max() or b.min()"
)
INTEGER = (
    "write `with b.for_range(x) as i:` for range(x), and b.i32(x) or b.u32(x) for int(x); to index "
    "a list, make it a b.constant() of an array; the number of its id is x.id"
)
FLOAT = "write b.f32(x) for float(x), and b.sqrt(x) and the like for the functions of math"
ROUNDING = "write b.round_even(x), b.floor(x), b.ceil(x) or b.trunc(x)"
NUMPY = "write b.sqrt(x), b.max(x, y), b.select(c, x, y) and the like for numpy's functions"

# numpy calls these when one of its numbers stands to the left of an operator.
UFUNCS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "floor_divide": "//",
    "remainder": "%",
    "power": "**",
    "matmul": "@",
    "left_shift": "<<",
    "right_shift": ">>",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
    "equal": "==",
    "not_equal": "!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
}


@public
class EditTypeError(EditError, TypeError):
    """A Builder's value was used in a way that its type, or Python, does not allow."""


class NoSuchMember(EditError, AttributeError):
    """`hasattr` needs an `AttributeError`."""


def refuse(value: object, advice: str) -> NoReturn:
    raise EditTypeError(f"{value!r} is known only when the shader runs, not to Python; {advice}")


def refusing(advice: str) -> Any:
    """A method that always raises."""
    return lambda value, *arguments, **options: refuse(value, advice)
