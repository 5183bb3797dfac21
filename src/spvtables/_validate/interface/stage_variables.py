"""The types and decorations of the variables that pass between stages."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.listed_variables import STAGE_STORAGE
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import DECORATION, OP, STAGE, STORAGE, Known
from spvtables._generated.roles import VARIABLES
from spvtables._validate.interface._decorated import decorated
from spvtables._validate.interface._variables import data_type, global_variables, listed
from spvtables._validate.interface._wording import (
    decoration_name,
    entry_name,
    standalone,
    storage_name,
)
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

INTERPOLATION = Rule(
    "interpolation",
    "Values are interpolated only on their way into a fragment shader, so a vertex input or a "
    "fragment output has no Flat, NoPerspective, Sample or Centroid. Integers and doubles cannot "
    "be interpolated, so such a fragment input must be Flat.",
    immediate=False,
)
DIRECTION = Rule(
    "stage-variable-decoration",
    "PerVertexKHR is for a fragment shader's inputs, and Index for its outputs. PerPrimitiveEXT is "
    "for a mesh shader's outputs and a fragment shader's inputs. In Vulkan, Invariant is for "
    "inputs and outputs.",
    immediate=False,
)
TYPE = Rule(
    "stage-variable-type",
    "A mesh shader's output and a PerVertexKHR input are arrays, with an element for each vertex "
    "or primitive. In Vulkan, no stage variable holds a buffer address or a float with an encoding.",
    immediate=False,
)
MESH_READ = Rule(
    "mesh-output-read",
    "A MeshEXT shader only writes its outputs. Keep a copy of a value that is needed again.",
    immediate=False,
)

_INTERPOLATIONS = DECORATION("Flat NoPerspective Sample Centroid")
_NOT_INTERPOLATED = {
    (STAGE.Vertex, STORAGE.Input): "Flat-06202",
    (STAGE.Fragment, STORAGE.Output): "Flat-06201",
}
_PER_PRIMITIVE_STORAGE = {STAGE.Fragment: STORAGE.Input, STAGE.MeshEXT: STORAGE.Output}
# The stages whose variables Vulkan matches by location.
GRAPHICS_STAGES = STAGE("Vertex TessellationControl TessellationEvaluation Geometry Fragment")
_BFLOAT16 = Known("FPEncoding").BFloat16KHR


@checks_module
def _listed_variables(v: Validation) -> None:
    for entry in v.entries:
        for variable, storage in listed(v, entry).items():
            try:
                _check_for_meshes(v, entry, variable, storage)
                if v.is_vulkan and storage in STAGE_STORAGE:
                    _check_floats(v, variable)
                    _check_fragment_only(v, entry, variable)
                    _check_interpolation(v, entry, variable, storage)
            except Broken as finding:
                finding.on = v.definitions[variable]
                v.record(finding)


def _check_for_meshes(v: Validation, entry: Entry, variable: int, storage: int) -> None:
    has = v.annotations.has
    allowed = storage if entry.stage is None else _PER_PRIMITIVE_STORAGE.get(entry.stage, storage)
    if storage != allowed and has(variable, DECORATION.PerPrimitiveEXT):
        message = (
            f"in {entry_name(entry)} PerPrimitiveEXT is for {storage_name(allowed)} variables, "
            f"but {v.name(variable)} is in {storage_name(storage)}"
        )
        is_mesh = v.is_vulkan and entry.stage == STAGE.MeshEXT
        vuid = "VUID-PrimitiveId-PrimitiveId-04336" if is_mesh else None
        raise Broken(DIRECTION, message, vuid=vuid)
    if entry.stage == STAGE.MeshEXT and storage == STORAGE.Output:
        type = data_type(v, variable)
        if type.opcode != OP.TypeArray and not has(variable, DECORATION.BuiltIn):
            message = f"{v.name(variable)} is {v.describe(type)}, but a mesh output is an array"
            raise Broken(TYPE, message)


def _is_bfloat16(type: TypeInfo) -> bool:
    return type.encoding == _BFLOAT16


def _is_encoded(type: TypeInfo) -> bool:
    return type.encoding is not None


def _check_floats(v: Validation, variable: int) -> None:
    type = data_type(v, variable)
    if v.types.contains(type, _is_encoded):
        is_bfloat16 = v.types.contains(type, _is_bfloat16)
        vuid = standalone(v, "OpTypeFloat-10370" if is_bfloat16 else "OpTypeFloat-10823")
        message = (
            f"{v.name(variable)} is {v.describe(type)}, but only IEEE floats pass between stages"
        )
        raise Broken(TYPE, message, vuid=vuid)


def _check_fragment_only(v: Validation, entry: Entry, variable: int) -> None:
    has, type = v.annotations.has, data_type(v, variable)
    if entry.stage not in GRAPHICS_STAGES or has(variable, DECORATION.BuiltIn):
        return
    for decoration, vuid in (
        (DECORATION.PerVertexKHR, "PerVertexKHR-06777"),
        (DECORATION.Index, ""),
    ):
        if entry.stage != STAGE.Fragment and has(variable, decoration):
            message = (
                f"{v.name(variable)} has {decoration_name(decoration)}, which is for a fragment "
                f"shader and not for {entry_name(entry)}"
            )
            raise Broken(DIRECTION, message, vuid=standalone(v, vuid))
    if has(variable, DECORATION.PerVertexKHR) and not type.is_array:
        message = f"{v.name(variable)} is {v.describe(type)}, but a PerVertexKHR input is an array"
        raise Broken(TYPE, message, vuid=standalone(v, "Input-06778"))


def _check_interpolation(v: Validation, entry: Entry, variable: int, storage: int) -> None:
    has, type = v.annotations.has, data_type(v, variable)
    if entry.stage is not None and (vuid := _NOT_INTERPOLATED.get((entry.stage, storage))):
        for decoration in sorted(_INTERPOLATIONS):
            if has(variable, decoration):
                message = (
                    f"{v.name(variable)} has {decoration_name(decoration)}, but an "
                    f"{storage_name(storage).lower()} of {entry_name(entry)} is not interpolated"
                )
                raise Broken(INTERPOLATION, message, vuid=standalone(v, vuid))
    if entry.stage != STAGE.Fragment or storage != STORAGE.Input or has(variable, DECORATION.Flat):
        return
    scalar = type.without_arrays.scalar
    if scalar.is_int or (scalar.is_float and scalar.width == 64):
        message = (
            f"{v.name(variable)} is {v.describe(type)}, so as a fragment input it must be Flat"
        )
        vuid = standalone(v, "Flat-04744")
        if type.is_scalar or (type.is_vector and scalar.is_int):
            raise Broken(INTERPOLATION, message, vuid=vuid)
        if not has(variable, DECORATION.BuiltIn) and not has(variable, DECORATION.PerVertexKHR):
            v.warn(INTERPOLATION, message, vuid=vuid, on=v.definitions[variable])


def _is_address(type: TypeInfo) -> bool:
    return type.storage_class == STORAGE.PhysicalStorageBuffer


@checks_module
def _addresses(v: Validation) -> None:
    for words in global_variables(v) if v.is_vulkan else ():
        if words[3] in STAGE_STORAGE and v.types.contains(data_type(v, words[2]), _is_address):
            message = (
                f"{v.name(words[2])} holds a PhysicalStorageBuffer pointer, which cannot pass "
                "between stages; pass it as a uvec2"
            )
            v.report(TYPE, message, words, vuid=standalone(v, "Input-09557"))


@checks_module
def _invariants(v: Validation) -> None:
    invariant = {use.target for use in decorated(v, DECORATION.Invariant)} if v.is_vulkan else ()
    for words in v.find(*VARIABLES) if invariant else ():
        is_invariant = words[2] in invariant or data_type(v, words[2]).id in invariant
        if is_invariant and words[3] not in STAGE_STORAGE:
            message = (
                f"Invariant is for inputs and outputs, but {v.name(words[2])} "
                f"is in {storage_name(words[3])}"
            )
            v.report(DIRECTION, message, words, vuid=standalone(v, "Invariant-04677"))


@checks_module
def _mesh_outputs_are_not_read(v: Validation) -> None:
    meshes = sum(entry.bit for entry in v.entries if entry.stage == STAGE.MeshEXT)
    for index in v.snapshot.indices(OP.Load) if meshes else ():
        pointer, function = v.snapshot.words[index][3], v.bodies.function_at[index]
        is_output = v.type_of(pointer).storage_class == STORAGE.Output
        if is_output and (readers := v.calls.reached_by.get(function, 0) & meshes):
            entry = v.entries[readers.bit_length() - 1]
            message = f"{entry_name(entry)} cannot read its output {v.name(pointer)}"
            v.report(MESH_READ, message, index, at=3, vuid=standalone(v, "MeshEXT-07107"))
