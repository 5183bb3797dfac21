"""An entry point's function, name and stage."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._binary.tables.known import CAPABILITY, OP, STAGE
from spvtables._validate.interface._wording import entry_name, made_by, standalone
from spvtables._validate.registry import checks_module, covers
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

FUNCTION = Rule(
    "entry-point-function",
    "An entry point is a function that returns void and that no other function calls. Only a "
    "kernel takes parameters; a shader gets its inputs through global variables.",
    immediate=False,
)
NAME = Rule(
    "entry-point-name",
    "The host picks an entry point by its name and stage, so no two may share both.",
)
STAGES = Rule(
    "entry-point-stage",
    "One module cannot mix the NV and EXT kinds of task and mesh stage. In Vulkan, a module with "
    "the TileShadingQCOM capability has only Fragment and GLCompute entry points.",
    immediate=False,
)

_NV_MESH = STAGE("TaskNV MeshNV")
_EXT_MESH = STAGE("TaskEXT MeshEXT")
_TILE_STAGES = STAGE("Fragment GLCompute")

covers("EntryPoint ConditionalEntryPointINTEL")


def is_conditional(entry: Entry) -> bool:
    """spirv-val checks little of such an entry point."""
    return entry.words[0] & 0xFFFF == OP.ConditionalEntryPointINTEL


@checks_module
def _entry_points(v: Validation) -> None:
    names: set[tuple[int | None, str]] = set()
    for entry in v.entries:
        if entry.stage is None or entry.index in v.unsound:
            continue
        _check_function(v, entry)
        # Conditional entry points may share a name, since only one of them will be kept.
        if not is_conditional(entry):
            if (entry.stage, entry.name) in names:
                v.report(NAME, f"{entry_name(entry)} is declared twice", entry.index, at=3)
            names.add((entry.stage, entry.name))
        if v.is_vulkan and v.has(CAPABILITY.TileShadingQCOM) and entry.stage not in _TILE_STAGES:
            message = f"TileShadingQCOM is for Fragment and GLCompute, not for {entry_name(entry)}"
            v.report(STAGES, message, entry.index, vuid=standalone(v, "TileShadingQCOM-10686"))


def _check_function(v: Validation, entry: Entry) -> None:
    function, related = v.definitions[entry.function], (entry.function,)
    if function[0] & 0xFFFF != OP.Function:
        fault = f"must be a function, but {v.name(entry.function)} is {made_by(v, entry.function)}"
    elif entry.stage != STAGE.Kernel and (count := len(v.types[function[4]].member_ids)):
        fault = f"must take no parameters, but takes {count}"
    elif not v.types[function[1]].is_void:
        fault = f"must return void, but returns {v.describe(v.types[function[1]])}"
    else:
        return
    vuid = standalone(v, "None-04633")
    say = v.warn if is_conditional(entry) else v.report
    say(FUNCTION, f"{entry_name(entry)} {fault}", on=entry.index, vuid=vuid, related=related)


@checks_module
def _calls_of_entry_points(v: Validation) -> None:
    entries = {entry.function: entry for entry in v.entries if entry.stage is not None}
    for words in v.find(OP.FunctionCall) if entries else ():
        if entry := entries.pop(words[3], None):
            message = f"{entry_name(entry)} is also called as a function"
            v.report(FUNCTION, message, v.definitions[entry.function], related=(words[2],))


@checks_module
def _mesh_stages(v: Validation) -> None:
    older = next((entry for entry in v.entries if entry.stage in _NV_MESH), None)
    newer = next((entry for entry in v.entries if entry.stage in _EXT_MESH), None)
    if older and newer:
        message = f"{entry_name(older)} cannot share a module with {entry_name(newer)}"
        v.report(
            STAGES, message, max(older.index, newer.index), vuid=standalone(v, "MeshEXT-07102")
        )
