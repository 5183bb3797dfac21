"""Structs of built-ins, and how many of each built-in an entry point lists."""

from spvtables._analysis.entry_points import Entry
from spvtables._analysis.listed_variables import STAGE_STORAGE
from spvtables._binary.known import DECORATION, OP, STORAGE
from spvtables._binary.spellings import name_of
from spvtables._validate.interface._variables import built_in_structs, data_type, listed
from spvtables._validate.interface._wording import entry_name, standalone, storage_name
from spvtables._validate.interface.locations import MISPLACED
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

BLOCK = Rule(
    "built-in-block",
    "If one member of a struct is a built-in, all are. Such a struct is a Block and stands in no "
    "other struct. An entry point has at most one for its inputs and one for its outputs.",
    immediate=False,
)
REPEATED = Rule(
    "built-in-repeated",
    "In Vulkan, an entry point has each built-in at most once as an input and once as an output.",
)

_REPEAT_VUIDS = {STORAGE.Input: "OpEntryPoint-09658", STORAGE.Output: "OpEntryPoint-09659"}


@checks_module
def _structs(v: Validation) -> None:
    structs = built_in_structs(v)
    for id, built_ins in structs.items():
        type = v.types[id]
        if len(built_ins) < len(type.member_ids):
            plain = min(set(range(len(type.member_ids))) - built_ins.keys())
            message = f"{v.name(id)} holds built-ins, but its member {plain} is not one"
            v.report(BLOCK, message, type.words, at=2 + plain)
    for words in v.find(OP.TypeStruct) if structs else ():
        for at, id in enumerate(words[2:], 2):
            if id in structs:
                message = f"{v.name(id)} holds built-ins, so it cannot be a member of a struct"
                v.report(BLOCK, message, words, at=at, related=(id,))


@checks_module
def _listed_built_ins(v: Validation) -> None:
    for entry in v.entries:
        blocks: dict[int, int] = {}
        seen: dict[tuple[int, int], int] = {}
        for variable, storage in listed(v, entry).items():
            struct = data_type(v, variable).id
            if members := built_in_structs(v).get(struct):
                _check_block(v, entry, variable, blocks)
            own = v.annotations.value(variable, DECORATION.BuiltIn)
            if not v.is_vulkan or (own is None and not members):
                continue
            _check_no_location(v, variable)
            for built_in in members.values() if members else (own,):
                if built_in is not None and storage in STAGE_STORAGE:
                    _check_once(v, entry, variable, built_in, seen)


def _check_block(v: Validation, entry: Entry, variable: int, blocks: dict[int, int]) -> None:
    struct, storage = data_type(v, variable), v.definitions[variable][3]
    if not v.annotations.has(struct.id, DECORATION.Block):
        message = f"{v.name(struct.id)} holds built-ins, so it must be decorated with Block"
        vuid = standalone(v, "Location-04919")
        v.report(BLOCK, message, struct.words, vuid=vuid, related=(variable,))
    elif storage in STAGE_STORAGE and (first := blocks.setdefault(storage, variable)) != variable:
        message = (
            f"{entry_name(entry)} may have one {storage_name(storage)} block of built-ins, "
            f"but has {v.name(first)} and {v.name(variable)}"
        )
        v.report(BLOCK, message, v.definitions[entry.function], related=(first, variable))


def _check_no_location(v: Validation, variable: int) -> None:
    for decoration in (DECORATION.Location, DECORATION.Component):
        if v.annotations.has(variable, decoration):
            name = name_of("Decoration", decoration)
            message = f"{v.name(variable)} is a built-in, so it cannot have a {name}"
            vuid = standalone(v, "Location-04915")
            v.report(MISPLACED, message, v.definitions[variable], vuid=vuid)


def _check_once(
    v: Validation, entry: Entry, variable: int, built_in: int, seen: dict[tuple[int, int], int]
) -> None:
    words = v.definitions[variable]
    if (words[3], built_in) in seen:
        message = (
            f"{entry_name(entry)} has {name_of('BuiltIn', built_in)} twice "
            f"as an {storage_name(words[3]).lower()}"
        )
        vuid = standalone(v, _REPEAT_VUIDS[words[3]])
        v.report(REPEATED, message, words, vuid=vuid, related=(seen[words[3], built_in],))
    seen[words[3], built_in] = variable
