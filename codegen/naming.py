"""Python names for the grammar's spellings."""

import keyword
import re

from codegen.model import CORE_INSTRUCTIONS, Table

# Attributes of every enum member, which a member must not hide.
_ENUM_ATTRIBUTES = {"name", "value", "mro"}


def snake_case(text: str) -> str:
    """`FPFastMathMode` gives `fp_fast_math_mode`, and `glsl.std.450` gives `glsl_std_450`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", text)
    name = "_".join(re.findall(r"[a-z0-9]+", spaced.lower()))
    if not name[:1].isalpha():
        name = f"n{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


def member_name(table: Table, spelling: str) -> str:
    """`OpLoad` gives `Load`, `2D` gives `Dim2D`, and `None` gives `None_`."""
    name = spelling.removeprefix("Op") if table.key == CORE_INSTRUCTIONS else spelling
    if name[0].isdigit():
        return table.name + name
    return f"{name}_" if keyword.iskeyword(name) or name in _ENUM_ATTRIBUTES else name


def enum_module(table: Table) -> str:
    """The public module that defines the table's enum."""
    if table.scope:
        return f"spvtables.ext.{table.scope}"
    return f"spvtables.enums.{snake_case(table.name)}"
