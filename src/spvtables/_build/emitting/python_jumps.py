"""Python's own `break`, `continue` and `return` at the end of a branch or a loop of the shader.

They act whether or not the shader takes the branch. A `with` block cannot tell how it is left, so
this reads the user's source, where Python has it.
"""

import ast
import linecache
from contextlib import suppress
from functools import lru_cache

from spvtables._build.emitting.origins import users_frame
from spvtables._build.refusals import EditTypeError

_ADVICE: dict[type[ast.stmt], str] = {
    ast.Break: "write b.break_(), in a loop of b.for_range() or b.while_()",
    ast.Continue: "write b.continue_(), in a loop of b.for_range() or b.while_()",
    ast.Return: "write b.return_() in a b.function(), or set a b.carry() and return that afterwards",
}


def check_ends_without_jump() -> None:
    """For the `with` statement that the user's program is entering."""
    frame = users_frame()
    lines = linecache.getlines(frame.f_code.co_filename, frame.f_globals)
    if lines and (jump := _jumps(_Source(lines)).get(frame.f_lineno)):
        raise EditTypeError(
            f"the `{type(jump).__name__.lower()}` in line {jump.lineno} is Python's, so it acts "
            f"once, while the shader is built; {_ADVICE[type(jump)]}"
        )


class _Source:
    """A file's lines as a key that costs nothing: linecache gives the same list until it changes."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines

    def __hash__(self) -> int:
        return id(self.lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Source) and other.lines is self.lines


@lru_cache(maxsize=32)
def _jumps(source: _Source) -> dict[int, ast.stmt]:
    """Each line of the head of a `with` statement -> the jump that ends its block."""
    found: dict[int, ast.stmt] = {}
    # A notebook keeps a cell with its magic commands, which are no Python.
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("".join(source.lines))):
            if isinstance(node, ast.With) and type(jump := node.body[-1]) in _ADVICE:
                last = node.items[-1].context_expr.end_lineno or node.lineno
                found |= dict.fromkeys(range(node.lineno, last + 1), jump)
    return found
