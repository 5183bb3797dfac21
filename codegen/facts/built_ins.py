"""Reads `grammar/built_ins.toml`: the type, stages and rules of each built-in."""

import re
from collections.abc import Iterator
from pathlib import Path

from codegen.facts import Job
from codegen.facts._rows import FactFiles, Row
from codegen.model import Grammar
from codegen.shapes import Keys

_STAGE_FIELDS = ("input", "output", "constant", "arrayed", "tolerated")
_FLAGS = ("alone", "primitive", "advice")
_RULES = (
    *("stage", "storage", "type", "input", "output", "mode", "decoration", "capability"),
    *("per_primitive", "mesh_type", "length", "block_length", "repeated"),
)
_LINE = Keys(
    optional={
        **dict.fromkeys(("type", "mode", "decoration", *_STAGE_FIELDS), str),
        **dict.fromkeys(_FLAGS, bool),
        "vuids": Keys(optional=dict.fromkeys(_RULES, (int, str))),
        "capability": Keys(required={"stages": str, "any_of": str}),
    }
)
_SCALARS = {"f32": ("float", 32), "i32": ("int", 32), "int": ("int", 0), "bool": ("bool", 0)}
_TYPE = re.compile(rf"({'|'.join(_SCALARS)})(?:x([2-4]))?(?:x([2-4]))?(?:\[([0-9]*)\])?")


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    files = FactFiles(grammar, folder, "built_ins", stage_groups=str, built_ins=_LINE)
    rendered = {}
    for row in files.rows("built_ins"):
        if key := files.constant("BuiltIn", row.name):
            rendered[key] = _facts(files, row)
    yield files.job(
        "What Vulkan asks of each built-in.",
        ["BuiltInFacts", "Shape"],
        {"BUILT_INS: dict[int, BuiltInFacts]": rendered},
    )


def _facts(files: FactFiles, row: Row) -> str:
    given, arguments = row.given, row.arguments
    if "type" in given:
        arguments["shape"] = _shape(row)
    for key in _STAGE_FIELDS:
        if key in given:
            arguments[key] = files.stages(row, given[key])
    row.copy(*_FLAGS)
    for key, table in (("mode", "ExecutionMode"), ("decoration", "Decoration")):
        if constant := files.constant(table, given.get(key, "")):
            arguments[key] = constant
    if "capability" in given:
        need = given["capability"]
        arguments["capabilities"] = files.constants("Capability", need["any_of"].split())
        arguments["capability_stages"] = files.stages(row, need["stages"])
    if "vuids" in given:
        arguments["vuids"] = ascii({rule: _vuid(row, rule) for rule in given["vuids"]})
    return row.call("BuiltInFacts")


def _shape(row: Row) -> str:
    found = _TYPE.fullmatch(row.given["type"])
    if not found:
        row.fail(f"{row.given['type']!r} is not a type such as i32, f32x3, f32x3x4 or f32[2]")
    scalar, components, columns, length = found.groups()
    parts = [*map(ascii, _SCALARS[scalar])]
    parts += [f"components={components}"] if components else []
    parts += [f"columns={columns}"] if columns else []
    parts += [f"length={int(length or 0)}"] if length is not None else []
    return f"Shape({', '.join(parts)})"


def _vuid(row: Row, rule: str) -> str:
    value = row.given["vuids"][rule]
    return f"VUID-{row.name}-{row.name}-{value:05}" if isinstance(value, int) else str(value)
