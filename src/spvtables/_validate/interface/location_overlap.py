"""Whether two variables or members fill one component of a location.

A set of components is an int with four bits for each location, so a huge array costs little.
"""

from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.locations import (
    COMPONENTS_IN_LOCATION,
    Locations,
    Placed,
    components_of,
)
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, STORAGE
from spvtables._validate.interface._variables import without_array
from spvtables._validate.interface._wording import entry_name, standalone, target_name
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

OVERLAP = Rule(
    "location-overlap",
    "No two inputs, and no two outputs, may share a component of a location. An array, matrix or "
    "struct fills several locations, and so does a dvec3 or dvec4.",
)

# No device has this many, and spirv-val stops here too.
_LOCATIONS_CHECKED = 4096
_ALL_CHECKED = (1 << _LOCATIONS_CHECKED * COMPONENTS_IN_LOCATION) - 1
_VUIDS = {STORAGE.Input: "OpEntryPoint-08721", STORAGE.Output: "OpEntryPoint-08722"}


class Clash(NamedTuple):
    """The first component that two things fill. `is_counted` says whether spirv-val sees it."""

    bit: int
    is_counted: bool


class Footprint(NamedTuple):
    """The components that something fills, and those of them that spirv-val counts."""

    filled: int = 0
    counted: int = 0

    def clash_with(self, other: "Footprint") -> Clash | None:
        counted = self.counted & other.counted
        shared = counted or self.filled & other.filled
        return Clash(shared & -shared, bool(counted)) if shared else None

    def joined(self, other: "Footprint") -> "Footprint":
        return Footprint(self.filled | other.filled, self.counted | other.counted)


class Space:
    """One entry point's inputs, say, so far: what they fill, and each variable's share."""

    def __init__(self) -> None:
        self.whole = Footprint()
        self.shares: list[tuple[int, Footprint]] = []
        self.has_clash = False


class Overlaps:
    def __init__(self, v: Validation, locations: Locations) -> None:
        self._v = v
        self._locations = locations
        self._blocks: dict[int, Footprint] = {}

    def add(self, entry: Entry, variable: int, space: Space) -> None:
        """Raises at the first clash in a space, or warns if spirv-val does not see it."""
        footprint, inner = self._footprint(entry, variable)
        outer = footprint.clash_with(space.whole)
        clash = outer if outer and not (inner and inner.is_counted) else inner
        if clash and not space.has_clash:
            finding = self._describe(entry, variable, space, clash, is_inner=clash is inner)
            if clash.is_counted:
                space.has_clash = True
                raise finding
            self._v.warn(OVERLAP, finding.message, vuid=finding.vuid, on=finding.on)
        # Only what fills something new is kept, which bounds the search for an owner.
        if footprint.filled & ~space.whole.filled or footprint.counted & ~space.whole.counted:
            space.whole = space.whole.joined(footprint)
            space.shares.append((variable, footprint))

    def _footprint(self, entry: Entry, variable: int) -> tuple[Footprint, Clash | None]:
        """With any clash between the variable's own members, the first time that its block is met."""
        type = self._locations.type_of(variable, entry.stage)
        if self._v.annotations.has(variable, DECORATION.Location):
            return self._filled_from(self._starts(entry, variable, type)[0]), None
        if type.id not in self._blocks:
            whole, worst = Footprint(), None
            for start in self._starts(entry, variable, type):
                footprint = self._filled_from(start)
                if not (worst and worst.is_counted):
                    worst = footprint.clash_with(whole) or worst
                whole = whole.joined(footprint)
            self._blocks[type.id] = whole
            return whole, worst
        return self._blocks[type.id], None

    def _starts(self, entry: Entry, variable: int, type: TypeInfo) -> list[Placed]:
        location = self._v.annotations.value(variable, DECORATION.Location)
        if type.is_struct and location is not None:
            return [Placed(location, 0, type, None)]
        return list(self._locations.starts(variable, entry.stage))

    def _filled_from(self, start: Placed) -> Footprint:
        """A struct or matrix takes whole locations.

        spirv-val counts only the first element of an inner array, and of a member that is an array
        of whole locations.
        """
        count, type = self._locations.count, start.type
        total = min(count(type) or 0, _LOCATIONS_CHECKED - start.location)
        width, component = components_of(type.without_arrays), start.component
        if total <= 0 or component >= COMPONENTS_IN_LOCATION:
            return Footprint()
        step = counted_step = count(type.without_arrays) or 1
        if not width:
            width, component, step, counted_step = COMPONENTS_IN_LOCATION, 0, 1, 1
        elif start.member is None:
            counted_step = count(without_array(type)) or 1
        elif width >= COMPONENTS_IN_LOCATION:
            counted_step = total
        ones = (1 << min(width, total * COMPONENTS_IN_LOCATION)) - 1
        first = ones << start.location * COMPONENTS_IN_LOCATION + component
        return Footprint(_repeated(first, step, total), _repeated(first, counted_step, total))

    def _describe(
        self, entry: Entry, variable: int, space: Space, clash: Clash, *, is_inner: bool
    ) -> Broken:
        v, members = self._v, self._members_at(entry, variable, clash)
        if is_inner:
            other, other_member = variable, members.pop(0)
        else:
            other = next(id for id, share in space.shares if _fills(share, clash))
            other_member = self._members_at(entry, other, clash)[0]
        location, component = divmod(clash.bit.bit_length() - 1, COMPONENTS_IN_LOCATION)
        message = (
            f"in {entry_name(entry)}, {target_name(v, other, other_member)} and "
            f"{target_name(v, variable, members[0])} both fill component {component} "
            f"of location {location}"
        )
        vuid = standalone(v, _VUIDS[v.definitions[variable][3]])
        return Broken(OVERLAP, message, vuid=vuid, on=entry.index, related=(other, variable))

    def _members_at(self, entry: Entry, variable: int, clash: Clash) -> list[int | None]:
        starts = self._starts(entry, variable, self._locations.type_of(variable, entry.stage))
        return [start.member for start in starts if _fills(self._filled_from(start), clash)]


def _fills(footprint: Footprint, clash: Clash) -> bool:
    return bool(clash.bit & (footprint.counted if clash.is_counted else footprint.filled))


def _repeated(first: int, step: int, total: int) -> int:
    """The components of `first`, again every `step` locations within `total` locations."""
    if step >= total:
        return first & _ALL_CHECKED
    stride, times = step * COMPONENTS_IN_LOCATION, -(-total // step)
    return first * (((1 << stride * times) - 1) // ((1 << stride) - 1)) & _ALL_CHECKED
