"""Structs of built-ins, and how many of each built-in an entry point lists."""

from itertools import islice

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.listed_variables import STAGE_STORAGE
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._binary.tables.spellings import current_numbers, name_of
from spvtables._generated.built_ins import BUILT_INS
from spvtables._validate.interface._variables import (
    built_in_structs,
    data_type,
    listed,
    without_array,
)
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

# More members than there are built-ins must hold a repeat, so there is no need to look further.
_MOST_MEMBERS = len(current_numbers("BuiltIn")) + 1

# (storage class, built-in) -> the variable that has it
_Seen = dict[tuple[int, int], int]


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
    structs = built_in_structs(v)
    for entry in v.entries if structs or v.is_vulkan else ():
        blocks: dict[int, int] = {}
        seen: _Seen = {}
        # Before SPIR-V 1.4 a variable may be listed twice, and then it counts twice.
        for variable in filter(listed(v, entry).__contains__, entry.interface):
            type = data_type(v, variable)
            if type.id in structs:
                _check_block(v, entry, variable, blocks)
            if not v.is_vulkan:
                continue
            own = v.annotations.value(variable, DECORATION.BuiltIn)
            if own is not None or type.id in structs:
                _check_no_location(v, variable)
            members = structs.get(without_array(type).id, {})
            for built_in in islice(members.values(), _MOST_MEMBERS) if own is None else (own,):
                _check_once(v, entry, variable, built_in, seen)


def _check_block(v: Validation, entry: Entry, variable: int, blocks: dict[int, int]) -> None:
    struct, storage = data_type(v, variable), v.definitions[variable][3]
    if not v.annotations.has(struct.id, DECORATION.Block):
        message = f"{v.name(struct.id)} holds built-ins, so it must be decorated with Block"
        vuid = standalone(v, "Location-04919")
        v.report(BLOCK, message, struct.words, vuid=vuid, related=(variable,))
    elif storage in STAGE_STORAGE and (first := blocks.get(storage)):
        message = (
            f"{entry_name(entry)} may have one {storage_name(storage)} block of built-ins, "
            f"but has {v.name(first)} and {v.name(variable)}"
        )
        v.report(BLOCK, message, v.definitions[entry.function], related=(first, variable))
    blocks[storage] = variable


def _check_no_location(v: Validation, variable: int) -> None:
    for decoration in (DECORATION.Location, DECORATION.Component):
        if v.annotations.has(variable, decoration):
            name = name_of("Decoration", decoration)
            message = f"{v.name(variable)} is a built-in, so it cannot have a {name}"
            vuid = standalone(v, "Location-04915")
            v.report(MISPLACED, message, v.definitions[variable], vuid=vuid)


def _check_once(v: Validation, entry: Entry, variable: int, built_in: int, seen: _Seen) -> None:
    words = v.definitions[variable]
    storage, first = words[3], seen.get((words[3], built_in))
    seen[storage, built_in] = variable
    if first is None or storage not in STAGE_STORAGE:
        return
    message = (
        f"{entry_name(entry)} has {name_of('BuiltIn', built_in)} twice "
        f"as an {storage_name(storage).lower()}"
    )
    # spirv-val looks into an array of blocks only for a built-in with a VUID of its own.
    own_vuid = BUILT_INS[built_in].vuids.get("repeated") if built_in in BUILT_INS else None
    is_hidden = any(
        data_type(v, id).is_array and not v.annotations.has(id, DECORATION.BuiltIn)
        for id in (first, variable)
    )
    say = v.warn if is_hidden and not own_vuid else v.report
    vuid = (is_hidden and own_vuid) or standalone(v, _REPEAT_VUIDS[storage])
    say(REPEATED, message, on=words, vuid=vuid, related=(first,))
