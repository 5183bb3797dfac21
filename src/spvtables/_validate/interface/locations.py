"""Vulkan's rules for the locations of a stage's inputs and outputs."""

from collections import defaultdict
from collections.abc import Iterator

from spvtables._analysis.entry_points import Entry
from spvtables._analysis.listed_variables import STAGE_STORAGE
from spvtables._analysis.locations import COMPONENTS_IN_LOCATION, Locations, Placed, components_of
from spvtables._analysis.types import TypeInfo
from spvtables._binary.known import DECORATION, STAGE, STORAGE
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._variables import (
    built_in_structs,
    global_variables,
    listed,
    without_array,
)
from spvtables._validate.interface._wording import (
    entry_name,
    standalone,
    storage_name,
    target_name,
)
from spvtables._validate.interface.stage_variables import GRAPHICS_STAGES
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

MISSING = Rule(
    "location-missing",
    "Vulkan matches inputs and outputs by location. Each that is not a built-in has a Location, "
    "or is a Block with a Location on every member.",
    immediate=False,
)
MISPLACED = Rule(
    "location-misplaced",
    "A Location stands on a variable or on the members of its Block, and not on both. It cannot "
    "stand deeper than that, on a built-in, or on a type that holds no numbers.",
)
OVERLAP = Rule(
    "location-overlap",
    "No two inputs, and no two outputs, may share a component of a location. An array, matrix or "
    "struct fills several locations, and so does a dvec3 or dvec4.",
)

# No device has this many, and spirv-val stops here too.
_LOCATIONS_CHECKED = 4096
_MESH_STAGES = STAGE("MeshNV MeshEXT")
_OVERLAP_VUIDS = {STORAGE.Input: "OpEntryPoint-08721", STORAGE.Output: "OpEntryPoint-08722"}

# A variable and maybe one of its members.
_Owner = tuple[int, int | None]


class _Space:
    """Who fills each component. `certain` holds those that spirv-val counts too."""

    def __init__(self) -> None:
        self.taken: dict[int, _Owner] = {}
        self.certain: dict[int, _Owner] = {}


@checks_module
def _locations(v: Validation) -> None:
    if not v.is_vulkan:
        return
    checker = _Checker(v)
    for entry in v.entries:
        if entry.stage in GRAPHICS_STAGES or entry.stage in _MESH_STAGES:
            checker.check(entry)


class _Checker:
    def __init__(self, v: Validation) -> None:
        self._v = v
        # An array whose length is specialised has at least one element.
        self._locations = Locations(
            v.types, v.annotations, length_of=lambda type: type.count or 1, by_members=False
        )
        self._with_locations = {
            use.target for use in decorated(v, DECORATION.Location) if use.member is not None
        }
        self._done: set[tuple[int | None, tuple[int, ...]]] = set()

    def check(self, entry: Entry) -> None:
        v = self._v
        variables = {id: each for id, each in listed(v, entry).items() if each in STAGE_STORAGE}
        if (key := (entry.stage, tuple(variables))) in self._done:
            return
        self._done.add(key)
        spaces: dict[tuple[object, ...], _Space] = defaultdict(_Space)
        for variable, storage in variables.items():
            type = self._locations.type_of(variable, entry.stage)
            if v.annotations.has(variable, DECORATION.BuiltIn) or type.id in built_in_structs(v):
                continue
            try:
                self._check_decorations(variable, type)
                self._take(entry, variable, type, spaces[self._space_of(entry, variable, storage)])
            except Broken as finding:
                if entry.stage in GRAPHICS_STAGES:
                    v.record(finding)
                elif storage == STORAGE.Output and self._locations.is_arrayed(
                    variable, entry.stage
                ):
                    # spirv-val does not look at a mesh shader's locations.
                    v.warn(finding.rule, finding.message, vuid=finding.vuid, on=finding.on)

    def _space_of(self, entry: Entry, variable: int, storage: int) -> tuple[object, ...]:
        """Patches, streams and the second source of blending each have locations of their own."""
        annotations = self._v.annotations
        has_streams = entry.stage == STAGE.Geometry and storage == STORAGE.Output
        return (
            storage,
            annotations.has(variable, DECORATION.Patch),
            annotations.value(variable, DECORATION.Index) == 1,
            (has_streams and annotations.value(variable, DECORATION.Stream)) or 0,
        )

    def _has_located_member(self, type: TypeInfo) -> bool:
        return type.id in self._with_locations

    def _check_decorations(self, variable: int, type: TypeInfo) -> None:
        v, has = self._v, self._v.annotations.has
        parts: tuple[TypeInfo, ...] = (type,)
        if not has(variable, DECORATION.Location):
            if not (type.is_struct and has(type.id, DECORATION.Block)):
                vuid = standalone(v, "Location-04917" if type.is_struct else "Location-04916")
                message = f"{v.name(variable)} has no Location"
                raise Broken(MISSING, message, vuid=vuid, on=v.definitions[variable])
            parts = type.members
            for member in range(len(parts)):
                if not has(type.id, DECORATION.Location, member):
                    message = (
                        f"{target_name(v, type.id, member)} has no Location, "
                        f"and neither has {v.name(variable)}"
                    )
                    vuid = standalone(v, "Location-04919")
                    raise Broken(MISSING, message, vuid=vuid, on=type.words, related=(variable,))
        for part in parts:
            self._check_part(variable, part)

    def _check_part(self, variable: int, type: TypeInfo) -> None:
        """`type` begins at a stated location."""
        v = self._v
        if self._with_locations and v.types.contains(type, self._has_located_member):
            struct = type.without_arrays
            message = (
                f"{v.name(variable)} places {v.describe(type)}, so nothing in it has a Location"
            )
            vuid = standalone(v, "Location-04918")
            raise Broken(MISPLACED, message, vuid=vuid, on=struct.words, related=(variable,))
        if self._locations.count(type) is None:
            message = f"{v.name(variable)} holds {v.describe(type)}, which cannot have a location"
            raise Broken(MISPLACED, message, on=type.without_arrays.words, related=(variable,))

    def _take(self, entry: Entry, variable: int, type: TypeInfo, space: _Space) -> None:
        doubt = None
        for start in self._starts(entry, variable, type):
            owner = (variable, start.member)
            for slot, is_certain in self._slots(start):
                if is_certain and (other := space.certain.setdefault(slot, owner)) != owner:
                    raise self._overlap(entry, other, owner, slot)
                if (other := space.taken.setdefault(slot, owner)) != owner:
                    doubt = doubt or self._overlap(entry, other, owner, slot)
        if doubt:
            self._v.warn(OVERLAP, doubt.message, vuid=doubt.vuid, on=doubt.on)

    def _overlap(self, entry: Entry, first: _Owner, second: _Owner, slot: int) -> Broken:
        v = self._v
        location, component = divmod(slot, COMPONENTS_IN_LOCATION)
        message = (
            f"in {entry_name(entry)}, {target_name(v, *first)} and {target_name(v, *second)} "
            f"both fill component {component} of location {location}"
        )
        vuid = standalone(v, _OVERLAP_VUIDS[v.definitions[first[0]][3]])
        return Broken(OVERLAP, message, vuid=vuid, on=entry.index, related=(first[0], second[0]))

    def _starts(self, entry: Entry, variable: int, type: TypeInfo) -> Iterator[Placed]:
        location = self._v.annotations.value(variable, DECORATION.Location)
        if type.is_struct and location is not None:
            return iter((Placed(location, 0, type, None),))
        return self._locations.starts(variable, entry.stage)

    def _slots(self, start: Placed) -> Iterator[tuple[int, bool]]:
        """Components, counted through all locations, and whether spirv-val counts each.

        A struct or matrix takes whole locations. spirv-val counts only the first element of an
        inner array, and of a member that is an array of whole locations.
        """
        count, type = self._locations.count, start.type
        step = count(type.without_arrays) or 1
        width, component = components_of(type.without_arrays), start.component
        if not width:
            width, component, counted_step = step * COMPONENTS_IN_LOCATION, 0, step
        elif start.member is None:
            counted_step = count(without_array(type)) or 1
        else:
            counted_step = step if width < COMPONENTS_IN_LOCATION else _LOCATIONS_CHECKED
        stop = min(start.location + (count(type) or 0), _LOCATIONS_CHECKED)
        for location in range(start.location, stop, step):
            first = location * COMPONENTS_IN_LOCATION + component
            for slot in range(first, min(first + width, stop * COMPONENTS_IN_LOCATION)):
                yield slot, (location - start.location) % counted_step == 0


@checks_module
def _tile_images(v: Validation) -> None:
    owners: dict[int, int] = {}
    vuid = standalone(v, "TileImageEXT-08723")
    for words in global_variables(v) if v.is_vulkan else ():
        if words[3] == STORAGE.TileImageEXT:
            location = v.annotations.value(words[2], DECORATION.Location)
            if location is None:
                message = (
                    f"the {storage_name(words[3])} variable {v.name(words[2])} has no Location"
                )
                v.report(MISSING, message, words, vuid=vuid)
            elif (other := owners.setdefault(location, words[2])) != words[2]:
                message = f"{v.name(other)} and {v.name(words[2])} both have location {location}"
                v.report(OVERLAP, message, words, vuid=vuid, related=(other,))
