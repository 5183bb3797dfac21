"""Variable pointers: logical pointers whose target is chosen while the shader runs.

What they may point to is limited, so this follows every pointer from where it is made.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from spvtables._analysis.ids.access_chains import CHAINS, walked_type
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._generated.logical_pointers import MAKE_VARIABLE
from spvtables._generated.roles import VARIABLES
from spvtables._validate.declarations.variables import held_by
from spvtables._validate.memory._origins import BASE_AT, Origins
from spvtables._validate.rules import Rule
from spvtables._validate.type_kinds import is_block_array
from spvtables._validate.validation import Validation

VARIABLE_POINTER = Rule(
    "variable-pointer",
    "A pointer that is selected, loaded, returned or stepped is a variable pointer. It may not "
    "point to an array of blocks, to a matrix or into one, and OpArrayLength cannot take it.",
)

_CHOICES = OP("Select Phi")


def check_variable_pointers(v: Validation, pointers: dict[int, Words]) -> None:
    """`pointers` holds the instruction of every logical pointer."""
    flow = _Flow(v, pointers)
    made = [id for id, words in pointers.items() if words[0] & 0xFFFF in MAKE_VARIABLE]
    variable = flow.reached_from(made)
    in_matrix = flow.reached_from(id for id, words in pointers.items() if _enters_matrix(v, words))
    variables = [words for words in pointers.values() if words[0] & 0xFFFF in VARIABLES]
    in_block_array = flow.reached_from(
        (words[2] for words in variables if is_block_array(v, held_by(v, words))), whole=True
    )
    refused: set[int] = set()
    for id in sorted(variable.intersection(pointers), key=v.snapshot.position.__getitem__):
        if id in refused:
            continue
        pointee = v.type_of(id).element
        if is_block_array(v, pointee) or (not pointee.id and id in in_block_array):
            target = "to an array of blocks"
        elif v.types.contains(pointee, _is_matrix):
            target = f"to {v.describe(pointee)}, which is or holds a matrix"
        elif id in in_matrix:
            target = "into a matrix"
        else:
            continue
        v.report(
            VARIABLE_POINTER, f"the variable pointer {v.name(id)} points {target}", pointers[id]
        )
        flow.spread(refused, [id])
    _check_uses(v, variable)
    if not v.has(CAPABILITY.VariablePointers):
        _check_one_buffer(v, pointers, flow.sources(words[2] for words in variables))


def _is_matrix(type: TypeInfo) -> bool:
    return type.is_matrix


def _enters_matrix(v: Validation, words: Words) -> bool:
    if words[0] & 0xFFFF not in CHAINS:
        return False
    type = walked_type(v.types, words)
    for index in words[CHAINS[words[0] & 0xFFFF].first_index :]:
        if type.is_matrix:
            return True
        member = v.integer(index) or 0
        is_member = type.is_struct and 0 <= member < len(type.members)
        type = type.members[member] if is_member else type.element
    # A typed pointer to a matrix is refused for its type, which an untyped one lacks.
    return type.is_matrix and _is_untyped_with_indices(words)


def _is_untyped_with_indices(words: Words) -> bool:
    places = CHAINS.get(words[0] & 0xFFFF)
    return bool(places and places.base_type and len(words) > places.first_index)


def _check_uses(v: Validation, variable: set[int]) -> None:
    for words in v.find(OP.ArrayLength, OP.UntypedArrayLengthKHR):
        if words[at := len(words) - 2] in variable:
            message = f"{v.subject(words)} cannot take the variable pointer {v.name(words[at])}"
            v.report(VARIABLE_POINTER, message, words, at=at)
    # An untyped pointer shows what it points to only where it is used.
    for words in v.find(OP.Load, OP.Store):
        is_load = words[0] & 0xFFFF == OP.Load
        at, data = (3, v.types[words[1]]) if is_load else (1, v.type_of(words[2]))
        is_untyped = words[at] in variable and not v.type_of(words[at]).element_id
        if is_untyped and v.types.contains(data, _is_matrix):
            message = (
                f"the variable pointer {v.name(words[at])} points to {v.describe(data)}, "
                "which is or holds a matrix"
            )
            v.report(VARIABLE_POINTER, message, words, at=at)


def _check_one_buffer(
    v: Validation, pointers: dict[int, Words], sources: dict[int, set[int]]
) -> None:
    for id, words in pointers.items():
        is_choice = words[0] & 0xFFFF in _CHOICES and len(sources.get(id, ())) > 1
        if is_choice and v.type_of(id).storage_class == STORAGE.StorageBuffer:
            first, second = map(v.name, sorted(sources[id]))
            subject = f"choosing between the buffers {first} and {second}"
            v.require(subject, capabilities=(CAPABILITY.VariablePointers,), on=words)


class _Flow:
    """Which pointers each pointer is passed on to.

    Besides pointers, a function's id stands for what it returns, and the negated id of a variable
    for the pointers that it holds.
    """

    def __init__(self, v: Validation, pointers: dict[int, Words]) -> None:
        self._next: dict[int, list[int]] = defaultdict(list)
        self._parts: set[int] = set()
        origins = v.snapshot.derived(Origins)
        for id, words in pointers.items():
            opcode = words[0] & 0xFFFF
            if opcode in BASE_AT:
                self._link([words[BASE_AT[opcode]]], id)
                if _is_untyped_with_indices(words):
                    self._parts.add(id)
            elif opcode in _CHOICES:
                self._link(words[4:] if opcode == OP.Select else words[3::2], id)
            elif opcode == OP.FunctionCall:
                self._link([words[3]], id)
            elif opcode == OP.Load:
                self._link([-origins[words[3]]], id)
            elif opcode == OP.Variable:
                self._link(words[4:], -id)
        for words in v.find(OP.Store):
            if words[2] in pointers:
                self._link([words[2]], -origins[words[1]])
        self._link_calls(v, pointers)

    def _link(self, sources: Iterable[int], target: int) -> None:
        for source in sources:
            self._next[source].append(target)

    def _link_calls(self, v: Validation, pointers: dict[int, Words]) -> None:
        rows, function_at = v.snapshot.words, v.bodies.function_at
        parameters = defaultdict(list)
        for index in v.snapshot.indices(OP.FunctionParameter):
            parameters[function_at[index]].append(rows[index][2])
        for call in v.find(OP.FunctionCall):
            for argument, parameter in zip(call[4:], parameters[call[3]], strict=False):
                if argument in pointers:
                    self._link([argument], parameter)
        for index in v.snapshot.indices(OP.ReturnValue):
            if rows[index][1] in pointers:
                self._link([rows[index][1]], function_at[index])

    def reached_from(self, starts: Iterable[int], *, whole: bool = False) -> set[int]:
        """With `whole`, only the pointers that still point to all of what a start points to."""
        return self.spread(set(), list(starts), whole=whole)

    def spread(self, reached: set[int], waiting: list[int], *, whole: bool = False) -> set[int]:
        """Adds the `waiting` pointers to `reached`, with all that they are passed on to."""
        reached.update(waiting)
        while waiting:
            for target in self._next.get(waiting.pop(), ()):
                if target not in reached and not (whole and target in self._parts):
                    reached.add(target)
                    waiting.append(target)
        return reached

    def sources(self, variables: Iterable[int]) -> dict[int, set[int]]:
        """For each pointer, up to two of the variables that it may point into."""
        waiting = [(variable, variable) for variable in variables]
        found: dict[int, set[int]] = defaultdict(set)
        while waiting:
            pointer, variable = waiting.pop()
            if variable not in found[pointer] and len(found[pointer]) < 2:
                found[pointer].add(variable)
                waiting += ((target, variable) for target in self._next.get(pointer, ()))
        return found
