"""vk.xml's conditions, such as `(A,B)+C`, as lists of alternatives such as `["A+C", "B+C"]`."""

import re

from codegen.errors import CodegenError

_VERSION = re.compile(r"VK_(?:[A-Z]+_)?VERSION_(\d)_(\d)")


def short(name: str) -> str:
    """A version as "1.2". Any other name stays."""
    return f"{match[1]}.{match[2]}" if (match := _VERSION.fullmatch(name)) else name


def alternatives(condition: str | None) -> list[list[str]]:
    """A comma is "or" and a plus is "and". They bind equally, from left to right."""
    # For each open bracket: what has been read, and the operator that waits for an operand.
    levels: list[tuple[list[list[str]], str]] = [([[]], "+")]
    for token in re.findall(r"[(),+]|[^(),+\s]+", condition or ""):
        if token == "(":
            levels.append(([[]], "+"))
        elif token in ",+":
            levels[-1] = (levels[-1][0], token)
        elif token == ")" and len(levels) == 1:
            raise CodegenError(f"vk.xml: the brackets of {condition!r} do not match")
        else:
            right = levels.pop()[0] if token == ")" else [[short(token)]]
            left, operator = levels[-1]
            joined = left + right if operator == "," else [a + b for a in left for b in right]
            levels[-1] = (joined, operator)
    return levels[0][0]
