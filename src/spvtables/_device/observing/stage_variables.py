"""How many locations and components a stage's inputs and outputs take."""

from typing import NamedTuple

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.locations import COMPONENTS_IN_LOCATION, Locations, components_of
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import BUILT_IN, CAPABILITY, DECORATION, MODE, STAGE, STORAGE
from spvtables._device.observing.observer import Observer, stage_of

_SIDES = {STORAGE.Input: "input", STORAGE.Output: "output"}
_TESSELLATION = STAGE("TessellationControl TessellationEvaluation")
_WITH_LOCATIONS = _TESSELLATION | STAGE("Vertex Geometry Fragment MeshEXT")
# The built-in arrays whose length has a limit, and the capability without which one lies unused.
_ARRAYS = {
    BUILT_IN.ClipDistance: ("ClipDistance", CAPABILITY.ClipDistance),
    BUILT_IN.CullDistance: ("CullDistance", CAPABILITY.CullDistance),
    BUILT_IN.SampleMask: ("SampleMask", CAPABILITY.Shader),
}
_BYTES_IN_LOCATION = 16


class _Footprint(NamedTuple):
    """One variable's. `end` follows its last component, counted from that of location 0.

    `spans` holds the locations that it takes, and `built_in` the components of its built-ins.
    """

    side: str
    end: int
    spans: list[range]
    built_in: int
    arrays: dict[str, int]
    has_shading_rate: bool = False


class StageVariables:
    def __init__(self, o: Observer) -> None:
        self._o = o
        self._locations = Locations(o.v.types, o.v.annotations, length_of=o.constants.count)
        self._footprints: dict[tuple[int, int | None], _Footprint] = {}

    def observe(self, entry: Entry, payload: int, storage: int) -> None:
        """`payload` is the task payload's size, and `storage` counts the storage buffers and images."""
        if entry.stage not in _WITH_LOCATIONS:
            return
        sides: dict[str, dict[int, _Footprint]] = {}
        for id in entry.interface:
            if self._o.v.definitions[id][3] in _SIDES:
                if (each := self._footprints.get((id, entry.stage))) is None:
                    each = self._footprints[id, entry.stage] = self._footprint(id, entry.stage)
                sides.setdefault(each.side, {})[id] = each
        for side, variables in sides.items():
            self._side(entry, side, variables)
        outputs = sides.get("output", {})
        if entry.stage == STAGE.Fragment and storage:
            total = storage + _distinct(list(outputs.values()))
            self._o.note(("fragment_resources",), entry.index, total)
        elif entry.stage == STAGE.MeshEXT:
            self._mesh_memory(entry, outputs, payload)
        elif entry.stage == STAGE.Geometry:
            self._emitted(entry, outputs, {})
        elif entry.stage == STAGE.TessellationControl:
            self._emitted(entry, outputs, sides.get("patch-output", {}))

    def _emitted(
        self, entry: Entry, per_vertex: dict[int, _Footprint], once: dict[int, _Footprint]
    ) -> None:
        """A lower bound: a block of built-ins declares more than a shader emits."""
        total = sum(
            self._components(self._locations.type_of(id, entry.stage)) * count
            for variables, count in ((per_vertex, _count(entry, MODE.OutputVertices)), (once, 1))
            for id, each in variables.items()
            if each.end
        )
        self._o.note(("components", stage_of(entry), "emitted"), entry.index, total)

    def _side(self, entry: Entry, side: str, variables: dict[int, _Footprint]) -> None:
        o, stage, position = self._o, stage_of(entry), self._o.snapshot.position
        end = built_in = last = 0
        arrays: dict[str, int] = {}
        for id, each in variables.items():
            built_in += each.built_in
            if each.end > end:
                end, last = each.end, id
            for topic in ("built_in", "built_in_companion") if each.has_shading_rate else ():
                o.note((topic, stage, "PrimitiveShadingRateKHR"), position[id])
            for name, length in each.arrays.items():
                arrays[name] = length
                o.note(("built_in_array", name), position[id], length)
        if end:
            o.note(("locations", stage, side), position[last], -(-end // COMPONENTS_IN_LOCATION))
            # The limits of these have room of their own for the built-ins.
            is_apart = entry.stage == STAGE.MeshEXT or side.startswith("patch")
            o.note(("components", stage, side), position[last], end + built_in * (not is_apart))
        if "ClipDistance" in arrays and "CullDistance" in arrays:
            both = arrays["ClipDistance"] + arrays["CullDistance"]
            o.note(("built_in_array", "ClipDistance-and-CullDistance"), entry.index, both)

    def _mesh_memory(self, entry: Entry, outputs: dict[int, _Footprint], payload: int) -> None:
        """A lower bound: built-ins are left out, and so is the device's rounding of the counts."""
        groups: dict[int, list[_Footprint]] = {
            MODE.OutputVertices: [],
            MODE.OutputPrimitivesEXT: [],
        }
        for id, each in outputs.items():
            is_per_primitive = self._is_marked(id, DECORATION.PerPrimitiveEXT)
            groups[MODE.OutputPrimitivesEXT if is_per_primitive else MODE.OutputVertices].append(
                each
            )
        locations = sum(_distinct(group) * _count(entry, mode) for mode, group in groups.items())
        if size := locations * _BYTES_IN_LOCATION:
            self._o.note(("memory", "MeshEXT", "output"), entry.index, size)
            self._o.note(("memory", "MeshEXT", "payload-and-output"), entry.index, size + payload)

    def _footprint(self, id: int, stage: int | None) -> _Footprint:
        v, locations = self._o.v, self._locations
        side = _SIDES[v.definitions[id][3]]
        if stage in _TESSELLATION and self._is_marked(id, DECORATION.Patch):
            side = f"patch-{side}"
        type, value = locations.type_of(id, stage), v.annotations.value
        if (own := value(id, DECORATION.BuiltIn)) is not None:
            return self._of_built_ins(side, [(own, type)])
        if type.is_struct and value(type.id, DECORATION.BuiltIn, 0) is not None:
            members = enumerate(type.members)
            found = [(value(type.id, DECORATION.BuiltIn, n), member) for n, member in members]
            return self._of_built_ins(side, found)
        end, spans = 0, []
        for location, component, part, _ in locations.starts(id, stage):
            count = locations.count(part) or 1
            spans.append(range(location, location + count))
            filled = (components_of(_last_part(part)) - 1) % COMPONENTS_IN_LOCATION + 1
            end = max(end, (location + count - 1) * COMPONENTS_IN_LOCATION + component + filled)
        return _Footprint(side, end, spans, 0, {})

    def _of_built_ins(self, side: str, parts: list[tuple[int | None, TypeInfo]]) -> _Footprint:
        arrays = {
            _ARRAYS[built_in][0]: self._o.constants.count(type) or 0
            for built_in, type in parts
            if built_in in _ARRAYS and self._o.v.has(_ARRAYS[built_in][1])
        }
        has_rate = any(built_in == BUILT_IN.PrimitiveShadingRateKHR for built_in, _ in parts)
        components = sum(self._components(type) for _, type in parts)
        return _Footprint(side, 0, [], components, arrays, has_rate)

    def _components(self, type: TypeInfo) -> int:
        """Those that hold a value. For a struct it is a lower bound, of one in each location."""
        if type.is_scalar or type.is_vector:
            return components_of(type)
        inner = type.without_arrays
        each = 1 if inner.is_struct else min(components_of(_last_part(inner)), 4)
        return each * (self._locations.count(type) or 0)

    def _is_marked(self, id: int, decoration: int) -> bool:
        v = self._o.v
        block = v.type_of(id).element.without_arrays
        return v.annotations.has(id, decoration) or v.annotations.has(block.id, decoration, 0)


def _last_part(type: TypeInfo) -> TypeInfo:
    """The scalar or vector that stands last in a type."""
    while type.is_array or type.is_matrix or (type.is_struct and type.members):
        type = type.members[-1] if type.is_struct else type.element
    return type


def _distinct(footprints: list[_Footprint]) -> int:
    """How many locations they take together."""
    total = end = 0
    for span in sorted((span for each in footprints for span in each.spans), key=lambda s: s.start):
        total += max(0, span.stop - max(span.start, end))
        end = max(end, span.stop)
    return total


def _count(entry: Entry, mode: int) -> int:
    return entry.modes[mode][0][3] if mode in entry.modes else 0
