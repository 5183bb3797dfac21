"""Where code registers checks of extended instructions, and the rules that all sets share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import SETS_BY_MODULE
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import brief
from spvtables._generated.roles import EXTENDED
from spvtables._validate.computations.operation import RESULT, SET_AT, Operation
from spvtables._validate.context import Context
from spvtables._validate.registry import By, Check, checks, checks_in_module
from spvtables._validate.rules import Broken, Rule

if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._validate.validation import Validation

_Function = TypeVar("_Function", bound="Callable[[Any, Words], None]")

SET_VERSION = Rule(
    "set-version",
    "The name that imports some instruction sets ends in a version. That must be a version that "
    "exists, and it must have every instruction that the module takes from the set.",
)

CLSPV_PREFIX = "NonSemantic.ClspvReflection."
_GRAPH_PREFIX = "NonSemantic.Graph.DebugInfo."
_LONGEST_VERSION = 9
# The start of an import name -> its first version, and its last if later ones are refused.
_VERSIONS = {
    "NonSemantic.Shader.DebugInfo.": (100, None),
    CLSPV_PREFIX: (1, 7),
    _GRAPH_PREFIX: (1, 1),
}

# (the sets' modules, the instructions' names or none for all, the check)
_WRITTEN: list[tuple[list[str], list[str], Check]] = []


def checks_extended(
    sets: str, names: str = "", *, by: By = None, needs_module: bool = False
) -> Callable[[_Function], _Function]:
    """As `registry.checks`, for these instructions of these sets. No names means all of them."""

    def register(function: _Function) -> _Function:
        _WRITTEN.append((sets.split(), names.split(), Check(function, by, needs_module)))
        return function

    return register


def written_checks(set_module: str, number: int) -> list[Check]:
    name = SETS_BY_MODULE[set_module].rows.get(number, ("",))[0]
    return [
        check
        for sets, names, check in _WRITTEN
        if set_module in sets and (name in names or not names)
    ]


def require_version(v: Context, words: Words, first: int, subject: str) -> None:
    """Raises if the set of the instruction is imported in a version before `first`."""
    version = _version_in(read_string(v.definitions[words[SET_AT]][2:]))
    if version is not None and version < first:
        message = f"{subject} needs version {first} of its set, but version {version} is imported"
        raise Broken(SET_VERSION, message, at=SET_AT)


def _version_in(name: str) -> int | None:
    digits = name.rpartition(".")[2]
    is_number = digits.isascii() and digits.isdecimal() and len(digits) <= _LONGEST_VERSION
    return int(digits) if is_number else None


@checks_in_module("ExtInstImport")
def _import(v: Validation, words: Words) -> None:
    name = read_string(words[2:])
    prefix = next(filter(name.startswith, _VERSIONS), None)
    if prefix is None:
        return
    first, last = _VERSIONS[prefix]
    version = _version_in(name) if "." not in name.removeprefix(prefix) else None
    if version is None or version < first or version > (last or version):
        known = f"from {first} on" if last is None else f"from {first} to {last}"
        message = f"{brief(name)} must end in a version {known if first != last else first}"
        # spirv-val reads the version of clspv's set only at an instruction of the set.
        if prefix != CLSPV_PREFIX or v.snapshot.users(words[1]):
            raise Broken(SET_VERSION, message, at=2)
        v.warn(SET_VERSION, message, at=2)
    if prefix == _GRAPH_PREFIX:
        v.require(brief(name), extensions=("SPV_ARM_graph",), at=2)


@checks(EXTENDED, by="types")
def _encoded_result(v: Context, words: Words) -> None:
    op = Operation(v, words)
    result = op.result_type()
    is_plain = result.scalar.encoding is None or result.opcode == OP.TypeCooperativeMatrixKHR
    op.expect(RESULT, is_plain, "converted to an ordinary float first")
