"""The sentences that most rules of this folder have in common."""

from __future__ import annotations

from collections.abc import Iterable

from spvtables._analysis.types.table import UNKNOWN, TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._validate.context import Context, either
from spvtables._validate.rules import Broken, Rule

# The word that holds an instruction's result type.
RESULT = 1


def standalone(v: Context, name: str) -> str | None:
    """The full name of one of Vulkan's standalone rules, if Vulkan is the target."""
    return f"VUID-StandaloneSpirv-{name}" if name and v.is_vulkan else None


def mismatch(
    v: Context, rule: Rule, words: Words, at: int, expected: str, vuid: str = ""
) -> Broken:
    """The operand at word `at` is, or has, another type than `expected` describes."""
    id = words[at]
    type = v.type_of(id) if v.types[id] is UNKNOWN else v.types[id]
    found = defined_by(v, id) if type is UNKNOWN else v.describe(type)
    return unfit(v, rule, words, at, f"is {found}, but must be {expected}", vuid)


def wrong_source(
    v: Context, rule: Rule, words: Words, at: int, expected: str, vuid: str = ""
) -> Broken:
    """The operand at word `at` comes from another kind of instruction than `expected` describes."""
    complaint = f"is {defined_by(v, words[at])}, but must be {expected}"
    return unfit(v, rule, words, at, complaint, vuid)


def unfit(v: Context, rule: Rule, words: Words, at: int, complaint: str, vuid: str = "") -> Broken:
    """`complaint` goes on from the operand's name, as in "is 7, but must be 0 or 1"."""
    return Broken(rule, f"{v.operand(words, at)} {complaint}", at=at, vuid=standalone(v, vuid))


def tolerate(v: Context, fault: Broken) -> None:
    """For what the specification forbids and spirv-val lets pass: the fault becomes a warning."""
    v.warn(fault.rule, fault.message, at=fault.at, vuid=fault.vuid, on=fault.on)


def placed(fault: Broken, on: Words | int) -> Broken:
    """The fault, tied to its instruction. A check of the whole module has none in hand."""
    fault.on = on
    return fault


def defined_by(v: Context, id: int) -> str:
    return f"{v.name(id)}, an {name_of('Op', v.opcode_of(id))}"


def declared_type(v: Context, rule: Rule, words: Words, at: int) -> TypeInfo:
    """The type of data that the operand at word `at` names. Raises `Broken` for anything else."""
    type = v.types[words[at]]
    if type is UNKNOWN:
        raise wrong_source(v, rule, words, at, "a type")
    if type.opcode == OP.TypeFunction:
        raise unfit(v, rule, words, at, "is a function type, which only OpFunction can take")
    return type


def class_name(storage_class: int | None) -> str:
    return name_of("StorageClass", storage_class or 0)


def one_of(table: str, numbers: Iterable[int | None]) -> str:
    """Enumerants as a phrase: "Input, Output or Private"."""
    known = sorted(number for number in numbers if number is not None and number >= 0)
    return either(name_of(table, number) for number in known)


def wrong_class(
    v: Context, rule: Rule, words: Words, at: int, allowed: Iterable[int | None], vuid: str = ""
) -> Broken:
    """The pointer, or pointer type, at word `at` is in none of the `allowed` storage classes."""
    pointer = v.types[words[at]] if v.types[words[at]].is_pointer else v.type_of(words[at])
    complaint = (
        f"points into {class_name(pointer.storage_class)}, "
        f"but must point into {one_of('StorageClass', allowed)}"
    )
    return unfit(v, rule, words, at, complaint, vuid)


def different(
    v: Context, rule: Rule, words: Words, at: int, expected: TypeInfo, because: str = ""
) -> Broken:
    """The operand at word `at` is not, or has not, the very type `expected`.

    `because` says where that type comes from, as in "like the result".
    """
    id = words[at]
    found = v.type_of(id) if v.types[id] is UNKNOWN else v.types[id]
    wanted = f"{v.describe(expected)} {because}".rstrip()
    if v.describe(found) != v.describe(expected):
        return mismatch(v, rule, words, at, wanted)
    message = (
        f"{v.operand(words, at)} has the type {v.name(found.id)}, but must have "
        f"{v.name(expected.id)}: each is {v.describe(found)}, but they are declared apart"
    )
    return Broken(rule, message, at=at, related=(found.id, expected.id))
