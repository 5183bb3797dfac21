"""Moves resources to other descriptor sets and bindings."""

from collections.abc import Mapping
from typing import Any

from spvtables._analysis.lookups import Lookups
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.decorate import set_decoration
from spvtables._edit.directory import Directory
from spvtables._edit.safety import named, whole_edit
from spvtables._generated import roles
from spvtables._reflect.interface import Resource
from spvtables._reflect.reflection import reflect
from spvtables._reflect.vulkan import DescriptorType
from spvtables.enums import Decoration

# (set, binding)
Slot = tuple[int, int]
Kind = DescriptorType | str

# HLSL's register letter for each kind of resource. A storage buffer that is only read is a "t".
_REGISTERS = {
    "b": ["UNIFORM_BUFFER"],
    "s": ["SAMPLER"],
    "t": [
        "SAMPLED_IMAGE",
        "COMBINED_IMAGE_SAMPLER",
        "UNIFORM_TEXEL_BUFFER",
        "INPUT_ATTACHMENT",
        "ACCELERATION_STRUCTURE_KHR",
    ],
    "u": ["STORAGE_BUFFER", "STORAGE_IMAGE", "STORAGE_TEXEL_BUFFER"],
}


class _Slots(Directory[Slot]):
    opcodes = roles.VARIABLES

    def key_of(self, lookups: Lookups, id: int) -> Slot | None:
        binding = lookups.annotations.value(id, DECORATION.Binding)
        if binding is None:
            return None
        return lookups.annotations.value(id, DECORATION.DescriptorSet) or 0, binding


@whole_edit
def remap_bindings(
    module: Module,
    mapping: Mapping[Slot, Slot] | None = None,
    *,
    move_sets: Mapping[int, int] | None = None,
    shift_sets: Mapping[int, int] | None = None,
    shift_kinds: Mapping[Any, int] | None = None,
    refuse_occupied: bool = False,
) -> None:
    """Move resources to other sets and bindings, all at once, so that swaps work.

    Keys are the old set numbers. Where several shifts fit a resource, they add up.

    Args:
        module: The module to change.
        mapping: From (set, binding) to (set, binding). The next three move the resources that it
            does not name.
        move_sets: From a set to its new number.
        shift_sets: From a set to an amount to add to each of its bindings.
        shift_kinds: From a kind to an amount to add to each of its bindings. A kind is a
            `DescriptorType`, or one of HLSL's register letters "b", "t", "s" and "u", or a pair of
            either with a set.
        refuse_occupied: Do not let resources that were apart share a slot.

    Raises:
        EditError: A key of `mapping` has no resource, a number is out of range, or a slot is
            occupied.
    """
    slots = _Slots.read(module)
    moves: dict[Id, tuple[Slot, Slot]] = {}
    rules = [
        {} if each is None else _mapping(each) for each in (move_sets, shift_sets, shift_kinds)
    ]
    if any(rules):
        moves = _moves_by_rule(module, *rules)
    for old, new in ({} if mapping is None else _mapping(mapping)).items():
        if not all(isinstance(each, (tuple, list)) and len(each) == 2 for each in (old, new)):
            raise TypeError("the mapping goes from (set, binding) to (set, binding)")
        if old not in slots:
            raise EditError(f"no resource has set {brief(old[0])} and binding {brief(old[1])}")
        moves.update(dict.fromkeys(slots[old], (old, (new[0], new[1]))))
    if refuse_occupied:
        _refuse_occupied(module, slots, moves)

    annotations = Lookups.of(module).annotations
    for variable, (_, new) in moves.items():
        for kind, value in zip((Decoration.DescriptorSet, Decoration.Binding), new, strict=True):
            if annotations.value(variable, kind) != value:
                set_decoration(module, variable, kind, value)


def _mapping(value: Mapping[Any, Any]) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"expected a mapping, not {type(value).__name__}")
    return value


def _moves_by_rule(
    module: Module,
    move_sets: Mapping[int, int],
    shift_sets: Mapping[int, int],
    shift_kinds: Mapping[Any, int],
) -> dict[Id, tuple[Slot, Slot]]:
    for number in (*move_sets, *shift_sets):
        if not isinstance(number, int) or isinstance(number, DescriptorType):
            raise EditOperandError(f"a set is a number, not {brief(number)}; see shift_kinds")
    by_kind = [(*_kind_and_set(key), amount) for key, amount in shift_kinds.items()]
    moves = {}
    for resource in reflect(module).resources:
        old_set, kinds = resource.set, (resource.kind, _register_of(resource))
        shifts = [shift_sets[old_set]] if old_set in shift_sets else []
        shifts += [by for kind, only, by in by_kind if kind in kinds and only in (None, old_set)]
        if shifts or old_set in move_sets:
            new = move_sets.get(old_set, old_set), resource.binding + sum(shifts)
            if new[1] < 0:
                raise EditError(f"{named(module, resource.id)} would get the binding {new[1]}")
            moves[resource.id] = (old_set, resource.binding), new
    return moves


def _kind_and_set(key: Any) -> tuple[Kind, int | None]:
    kind, only = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
    if not (isinstance(kind, DescriptorType) or kind in _REGISTERS):
        raise EditOperandError(
            f'a kind is a DescriptorType or one of "b", "t", "s" and "u", not {brief(kind)}'
        )
    return kind, only


def _register_of(resource: Resource) -> str | None:
    if resource.kind is DescriptorType.STORAGE_BUFFER and resource.read_only:
        return "t"
    name = getattr(resource.kind, "name", None)
    return next((letter for letter, kinds in _REGISTERS.items() if name in kinds), None)


def _refuse_occupied(
    module: Module, slots: Mapping[Slot, Mapping[Id, None]], moves: dict[Id, tuple[Slot, Slot]]
) -> None:
    """Resources that shared a slot before may go on sharing one."""
    holders: dict[Slot, tuple[Id, Slot]] = {}
    for variable, (old, new) in moves.items():
        if new not in holders:
            staying = next((each for each in slots.get(new, ()) if each not in moves), None)
            holders[new] = (variable, old) if staying is None else (staying, new)
        holder, came_from = holders[new]
        if came_from != old:
            raise EditError(
                f"{named(module, variable)} and {named(module, holder)} would both have "
                f"set {new[0]} and binding {new[1]}; move one of them elsewhere"
            )
