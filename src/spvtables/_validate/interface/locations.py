"""Vulkan's rules for the locations of a stage's inputs and outputs."""

from collections import defaultdict

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.listed_variables import STAGE_STORAGE
from spvtables._analysis.interface.locations import Locations
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, STAGE, STORAGE
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._variables import (
    built_in_structs,
    global_variables,
    listed,
)
from spvtables._validate.interface._wording import (
    standalone,
    storage_name,
    target_name,
)
from spvtables._validate.interface.location_overlap import OVERLAP, Overlaps, Space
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

_STAGES = GRAPHICS_STAGES | STAGE("MeshNV MeshEXT")


@checks_module
def _locations(v: Validation) -> None:
    entries = [entry for entry in v.entries if entry.stage in _STAGES] if v.is_vulkan else []
    if entries and decorated(v, DECORATION.PerViewNV):
        # An array of views takes no locations of its own, which the count does not know.
        entries = [entry for entry in entries if entry.stage != STAGE.MeshNV]
    if not entries:
        return
    # Mesh stages get only warnings, so they come last: a block is looked at once.
    entries.sort(key=lambda entry: entry.stage not in GRAPHICS_STAGES)
    checker = _Checker(v)
    for entry in entries:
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
        self._overlaps = Overlaps(v, self._locations)
        # Whether the members of each block are placed.
        self._blocks: dict[int, bool] = {}

    def check(self, entry: Entry) -> None:
        v = self._v
        spaces: dict[tuple[object, ...], Space] = defaultdict(Space)
        for variable, storage in listed(v, entry).items():
            if storage not in STAGE_STORAGE or v.annotations.has(variable, DECORATION.BuiltIn):
                continue
            type = self._locations.type_of(variable, entry.stage)
            try:
                if type.id not in built_in_structs(v) and self._is_placed(variable, type):
                    space = spaces[self._space_of(entry, variable, storage)]
                    self._overlaps.add(entry, variable, space)
            except Broken as finding:
                if entry.stage in GRAPHICS_STAGES:
                    v.record(finding)
                elif self._locations.is_arrayed(variable, entry.stage):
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

    def _is_placed(self, variable: int, type: TypeInfo) -> bool:
        """Raises if it is not, but for a block that has been refused before."""
        v, has = self._v, self._v.annotations.has
        if has(variable, DECORATION.Location):
            self._check_part(variable, type)
            return True
        if not (type.is_struct and has(type.id, DECORATION.Block)):
            vuid = standalone(v, "Location-04917" if type.is_struct else "Location-04916")
            message = f"{v.name(variable)} has no Location"
            raise Broken(MISSING, message, vuid=vuid, on=v.definitions[variable])
        if type.id not in self._blocks:
            self._blocks[type.id] = False
            self._check_members(variable, type)
            self._blocks[type.id] = True
        return self._blocks[type.id]

    def _check_members(self, variable: int, block: TypeInfo) -> None:
        v = self._v
        for member, type in enumerate(block.members):
            if not v.annotations.has(block.id, DECORATION.Location, member):
                message = (
                    f"{target_name(v, block.id, member)} has no Location, "
                    f"and neither has {v.name(variable)}"
                )
                vuid = standalone(v, "Location-04919")
                raise Broken(MISSING, message, vuid=vuid, on=block.words, related=(variable,))
            self._check_part(variable, type)

    def _check_part(self, variable: int, type: TypeInfo) -> None:
        """`type` begins at a stated location."""
        v = self._v
        if self._with_locations and v.types.contains(type, self._has_located_member):
            struct = type.without_arrays
            message = (
                f"{v.name(variable)} gives {v.describe(type)} its location, "
                f"so no member inside that may have a Location"
            )
            vuid = standalone(v, "Location-04918")
            raise Broken(MISPLACED, message, vuid=vuid, on=struct.words, related=(variable,))
        if self._locations.count(type) is None:
            message = f"{v.name(variable)} holds {v.describe(type)}, which cannot have a location"
            raise Broken(MISPLACED, message, on=type.without_arrays.words, related=(variable,))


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
