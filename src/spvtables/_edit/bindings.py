"""Moves resources to other descriptor sets and bindings."""

from collections.abc import Mapping
from typing import Any

from spvtables._analysis.ids.mentions import named
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.interface.listed_variables import Mentions
from spvtables._analysis.lookups import Lookups
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._core.ids import Id
from spvtables._edit.decorate import set_decoration
from spvtables._edit.directory import Directory
from spvtables._edit.kernel_reflection import Described, Slot, described_slots
from spvtables._edit.safety import whole_edit
from spvtables._generated import roles
from spvtables._reflect.reflection import reflect
from spvtables._reflect.vulkan import DescriptorType
from spvtables.enums import Decoration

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
# The kind of resource, by the first of these that the name of a ClspvReflection instruction holds.
_DESCRIBED = (
    ("StorageTexelBuffer", "STORAGE_TEXEL_BUFFER"),
    ("UniformTexelBuffer", "UNIFORM_TEXEL_BUFFER"),
    ("StorageBuffer", "STORAGE_BUFFER"),
    ("Uniform", "UNIFORM_BUFFER"),
    ("SampledImage", "SAMPLED_IMAGE"),
    ("StorageImage", "STORAGE_IMAGE"),
    ("Sampler", "SAMPLER"),
)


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
    refuse_occupied: bool = True,
) -> None:
    """Move resources to other sets and bindings, all at once, so that swaps work.

    Keys are the old set numbers. Where several shifts fit a resource, they add up. The slots
    that `ClspvReflection` names follow.

    Args:
        module: The module to change.
        mapping: From (set, binding) to (set, binding). The next three move the resources that it
            does not name.
        move_sets: From a set to its new number.
        shift_sets: From a set to an amount to add to each of its bindings.
        shift_kinds: From a kind to an amount to add to each of its bindings. A kind is a
            `DescriptorType`, or one of HLSL's register letters "b", "t", "s" and "u", or a pair of
            either with a set.
        refuse_occupied: With False, resources that were apart may come to share a slot.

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
    described = _described_moves(module, slots, moves, *rules)
    if refuse_occupied:
        # An argument that its kernel does not use has a slot, but no variable.
        idle = {e.instruction.result: (old, new) for e, old, new in described if old not in slots}
        _refuse_occupied(module, slots, moves | idle)
    for each, old, new in described:
        if new != old:
            each.move(module, new)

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
    for key in shift_kinds:
        _kind_and_set(key)
    moves = {}
    for resource in reflect(module).resources:
        old, kind = (resource.set, resource.binding), resource.kind
        kinds = kind, _register_of(kind, resource.read_only)
        if new := _moved_by_rule(old, kinds, move_sets, shift_sets, shift_kinds):
            if new[1] < 0:
                raise EditError(f"{named(module, resource.id)} would get the binding {new[1]}")
            moves[resource.id] = old, new
    return moves


def _moved_by_rule(old: Slot, kinds: tuple[object, ...], *rules: Mapping[Any, int]) -> Slot | None:
    (old_set, binding), (move_sets, shift_sets, shift_kinds) = old, rules
    shifts = [shift_sets[old_set]] if old_set in shift_sets else []
    for key, amount in shift_kinds.items():
        kind, only = _kind_and_set(key)
        shifts += [amount] * (kind in kinds and only in (None, old_set))
    if not shifts and old_set not in move_sets:
        return None
    return move_sets.get(old_set, old_set), binding + sum(shifts)


def _described_moves(
    module: Module,
    slots: Mapping[Slot, Mapping[Id, None]],
    moves: dict[Id, tuple[Slot, Slot]],
    *rules: Mapping[Any, int],
) -> list[tuple[Described, Slot, Slot]]:
    """Kernels may share a slot for different resources, and each description follows its own."""
    found = []
    for each, old in described_slots(module):
        targets = {id: moves.get(id, (old, old))[1] for id in slots.get(old, ())}
        if len(set(targets.values())) > 1:
            snapshot = Snapshot.of(module)
            mentions = snapshot.derived(Mentions).entries
            own = sum(e.bit for e in snapshot.derived(entry_points) if e.function == each.function)
            targets = {id: new for id, new in targets.items() if mentions.get(id, 0) & own}
            if len(set(targets.values())) != 1:
                raise EditError(
                    f"the resources of set {old[0]} and binding {old[1]} would move apart, and "
                    f"it is not clear which of them {each.name} describes"
                )
        kind = next((DescriptorType[kind] for end, kind in _DESCRIBED if end in each.name), None)
        by_rule = _moved_by_rule(old, (kind, _register_of(kind, False)), *rules)
        found.append((each, old, next(iter(targets.values()), by_rule or old)))
    return found


def _kind_and_set(key: Any) -> tuple[Kind, int | None]:
    kind, only = key if isinstance(key, tuple) and len(key) == 2 else (key, None)
    if not (isinstance(kind, DescriptorType) or kind in _REGISTERS):
        raise EditOperandError(
            f'a kind is a DescriptorType or one of "b", "t", "s" and "u", not {brief(kind)}'
        )
    return kind, only


def _register_of(kind: DescriptorType | None, is_read_only: bool) -> str | None:
    if kind is DescriptorType.STORAGE_BUFFER and is_read_only:
        return "t"
    name = getattr(kind, "name", None)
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
