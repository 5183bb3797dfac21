"""The Builder's functions that need no result type, such as `max`. They follow from the signatures.

Instructions that differ only in the kind of number that they take become one function. Each
operand and the result get a rule: "T" is the type that the arguments share, "scalar" is its
component, "bool[]" has as many components as it, and any other names a type.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from codegen.facts import Job
from codegen.model import Entry, Grammar
from codegen.naming import snake_case
from codegen.signatures.patterns import SHAPED, Pattern
from codegen.signatures.tables import FOLDER, RESULT_AT, Line, read_tables

_GLSL = "glsl_std_450"
_SUBGROUP = "OpGroupNonUniform"
_CORE = re.compile(r"Op(IsNan|IsInf|Bit(Count|Reverse|Field\w+)|(DPd[xy]|Fwidth)(Fine|Coarse)?)")
# The N forms differ only for NaN, and a vendor's own instructions stay with the Op methods.
_LEFT_OUT = re.compile(r"N(Min|Max|Clamp)|\w+(EXT|NV)")
_KIND_PREFIX = re.compile(r"(^|(?<=Find)|(?<=BitField))([FSUI]|Bitwise|Logical)(?=[A-Z][a-z])")
_PREFIXED_KINDS = {"S": ("int",), "U": ("uint",)}
_KINDS = {"float": ("float",), "any_float": ("float",), "int": ("int", "uint"), "uint": ("uint",)}
# Where GLSL's name is not the instruction's.
_NAMES = {
    "smooth_step": "smoothstep",
    "face_forward": "faceforward",
    "inverse_sqrt": "inversesqrt",
    "matrix_inverse": "inverse",
    "is_nan": "isnan",
    "is_inf": "isinf",
}
# As in GLSL, so that "no bit" is -1.
_SIGNED_RESULTS = ("find_lsb", "find_msb", "bit_count")
_GROUP_OPERATIONS = {"Reduce": "", "InclusiveScan": "inclusive_", "ExclusiveScan": "exclusive_"}


@dataclass(frozen=True)
class Function:
    """`leading` holds the enumerants that precede the arguments, as `Scope.Subgroup`."""

    name: str
    is_extended: bool
    leading: tuple[str, ...]
    parameters: dict[str, str]
    result: str
    overloads: dict[str, Entry] = field(default_factory=dict)


@dataclass(frozen=True)
class _Shape:
    """What a term allows. A `count` or a `width` of None stands for any."""

    kinds: tuple[str, ...]
    width: int | None
    count: int | None
    component: str = ""


def jobs(grammar: Grammar, folder: Path) -> Iterator[Job]:
    functions: dict[str, Function] = {}
    for table in read_tables(grammar, folder):
        for (scope, entry), lines in table.lines.items():
            for new in _functions_of(scope, entry, lines[0]):
                functions.setdefault(new.name, new).overloads.update(new.overloads)
    ordered = [functions[name] for name in sorted(functions)]
    yield "_generated/builder_functions.py", "builder_functions", f"{FOLDER}/*", {
        "functions": ordered
    }


def _functions_of(scope: str, entry: Entry, line: Line) -> Iterator[Function]:
    is_subgroup = entry.name.startswith(_SUBGROUP)
    is_wanted = scope == _GLSL if scope else is_subgroup or _CORE.fullmatch(entry.name)
    if not is_wanted or _LEFT_OUT.fullmatch(entry.name):
        return
    stem = entry.name.removeprefix(_SUBGROUP).removeprefix("Op").removesuffix("KHR")
    prefix = _KIND_PREFIX.search(stem)
    name = snake_case(_KIND_PREFIX.sub("", stem).replace("DPd", "Dfd").replace("BitF", "Bitf"))
    name = _NAMES.get(name, name)
    kinds = [each.kind for each in entry.arguments]
    if rules := _rules(line, has_scope="IdScope" in kinds):
        parameters, result, taken = rules
        function = Function(
            name,
            bool(scope),
            ("Scope.Subgroup",) * ("IdScope" in kinds),
            parameters,
            "signed" if name in _SIGNED_RESULTS else result,
            dict.fromkeys(_PREFIXED_KINDS.get(prefix[2] if prefix else "", taken), entry),
        )
        name = name.removesuffix("_")
        if "GroupOperation" not in kinds:
            yield replace(function, name=f"subgroup_{name}") if is_subgroup else function
            return
        for operation, word in _GROUP_OPERATIONS.items():
            yield replace(
                function,
                name=f"subgroup_{word}{name}",
                leading=(*function.leading, f"GroupOperation.{operation}"),
                overloads=dict(function.overloads),
            )


def _rules(line: Line, *, has_scope: bool) -> tuple[dict[str, str], str, tuple[str, ...]] | None:
    """Those of the parameters and the result, and the kinds that "T" may have."""
    places = [each for each in line.places if not each.quantifier]
    patterns = {each.at: each.advised.pattern for each in places}
    bound = {p.variable: p for p in patterns.values() if p.variable and p.options}
    shapes = {at: _shape(pattern, bound) for at, pattern in patterns.items()}
    operands = [each for each in places if each.at != RESULT_AT][has_scope:]
    common = shapes[operands[0].at] if operands else None
    rules = {each.at: _rule(shapes[each.at], common) for each in (places[0], *operands)}
    if not all(rules.values()):
        return None
    parameters = {snake_case(each.name).removesuffix("_id"): rules[each.at] for each in operands}
    return parameters, rules[RESULT_AT], common.kinds if common else ("bool",)


def _shape(pattern: Pattern, bound: dict[str, Pattern]) -> _Shape | None:
    pattern = pattern if pattern.options else bound.get(pattern.variable, pattern)
    count: int | None = 1
    component = ""
    if len(pattern.options) == 1 and pattern.options[0].name in (SHAPED, "vec", "mat"):
        inner, size = pattern.options[0].arguments[:2]
        count, component = _number(size), inner.variable
        pattern = inner if inner.options else bound.get(inner.variable, inner)
    names = [each.name for each in pattern.options]
    if not names or not all(each in (*_KINDS, "bool") for each in names):
        return None
    kinds = tuple(kind for each in names for kind in _KINDS.get(each, (each,)))
    widths = pattern.options[0].arguments
    return _Shape(kinds, _number(widths[0]) if widths else None, count, component)


def _number(pattern: Pattern) -> int | None:
    is_one = len(pattern.options) == 1 and pattern.options[0].name.isdecimal()
    return int(pattern.options[0].name) if is_one else None


def _rule(shape: _Shape | None, common: _Shape | None) -> str:
    """Empty for a term that has none, such as a pointer or a struct."""
    if shape is None:
        return ""
    if shape.count == 1 and shape.kinds == ("bool",):
        return "bool"
    if shape.count and (shape.width or shape.kinds == ("uint",)):
        letter = "u" if "uint" in shape.kinds else "f"
        if shape.count > 1:
            return f"{'u' * (letter == 'u')}vec{shape.count}"
        return f"{letter}{shape.width or 32}"
    if shape == common:
        return "T"
    if shape.count == 1:
        return "scalar" if shape.kinds == ("float",) else "integer"
    return "bool[]" if shape.kinds == ("bool",) else "i32[]"
