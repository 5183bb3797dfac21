"""Which variables an entry point lists in its interface."""

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.interface.listed_variables import (
    LISTS_ALL_FROM,
    STAGE_STORAGE,
    Mentions,
)
from spvtables._binary.tables.known import CAPABILITY, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._validate.interface._variables import global_variables, listed
from spvtables._validate.interface._wording import entry_name, made_by, standalone, storage_name
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

LISTED = Rule(
    "interface-entry",
    "An entry point's interface lists global variables, each once. Before SPIR-V 1.4 it lists "
    "only Input and Output variables.",
)
MISSING = Rule(
    "interface-missing",
    "An entry point lists each Input and Output variable that its code uses, and from SPIR-V 1.4 "
    "every other global variable too. edit.declare_missing() adds them.",
    immediate=False,
)
ONLY_ONE = Rule(
    "interface-only-one",
    "An entry point has at most one task payload. In Vulkan it also has at most one block of push "
    "constants, incoming ray payload, hit attribute and incoming callable data.",
)

_ONE_IN_VULKAN = {
    STORAGE.PushConstant: "OpVariable-06673",
    STORAGE.IncomingRayPayloadKHR: "IncomingRayPayloadKHR-04700",
    STORAGE.HitAttributeKHR: "HitAttributeKHR-04702",
    STORAGE.IncomingCallableDataKHR: "IncomingCallableDataKHR-04706",
}


@checks_module
def _interfaces(v: Validation) -> None:
    lists_all = v.version >= LISTS_ALL_FROM
    listable = {
        words[2]
        for words in (global_variables(v) if v.entries else ())
        if words[3] in STAGE_STORAGE or (lists_all and words[3] != STORAGE.Function)
    }
    doubtful = 0
    for entry in v.entries:
        if entry.stage is None or entry.index in v.unsound:
            continue
        present = set(entry.interface)
        if len(present) < len(entry.interface) or not present <= listable:
            _check_entries(v, entry)
        _check_only_one(v, entry)
        # Most shaders list all that they could, and then it does not matter what they use.
        if not present >= listable:
            doubtful |= entry.bit
    if doubtful:
        _check_none_missing(v, sorted(listable), doubtful)


def _check_none_missing(v: Validation, variables: list[int], entries: int) -> None:
    listing: dict[int, set[int]] = {variable: set() for variable in variables}
    for entry in v.entries:
        for variable in filter(listing.__contains__, entry.interface):
            listing[variable].add(entry.number)
    mentioned = v.snapshot.derived(Mentions).entries
    for variable in variables:
        for entry in v.calls.entries_in(mentioned.get(variable, 0) & entries):
            if entry.number not in listing[variable]:
                message = f"{entry_name(entry)} uses {v.name(variable)}, but does not list it"
                v.report(MISSING, message, v.definitions[variable])


def _check_entries(v: Validation, entry: Entry) -> None:
    lists_all = v.version >= LISTS_ALL_FROM
    seen: set[int] = set()
    for id in entry.interface:
        words = v.definitions[id]
        if words[0] & 0xFFFF not in VARIABLES:
            fault = f"which is {made_by(v, id)} and not a variable"
        elif words[3] == STORAGE.Function:
            fault = "which is not a global variable"
        elif not lists_all and words[3] not in STAGE_STORAGE:
            fault = (
                f"which is in {storage_name(words[3])}; "
                "before SPIR-V 1.4 it lists only Input and Output variables"
            )
        elif id in seen:
            fault = "and lists it twice"
        else:
            seen.add(id)
            continue
        say = v.warn if id in seen and not lists_all else v.report
        say(LISTED, f"{entry_name(entry)} lists {v.name(id)}, {fault}", on=words)


def _check_only_one(v: Validation, entry: Entry) -> None:
    first_in: dict[int, int] = {}
    for variable, storage in listed(v, entry).items():
        first = first_in.setdefault(storage, variable)
        is_payload = storage == STORAGE.TaskPayloadWorkgroupEXT
        if first != variable and (is_payload or _is_single_in_vulkan(v, storage)):
            message = (
                f"{entry_name(entry)} may list one {storage_name(storage)} variable, "
                f"but lists {v.name(first)} and {v.name(variable)}"
            )
            on = v.definitions[variable] if is_payload else entry.index
            vuid = standalone(v, _ONE_IN_VULKAN.get(storage))
            v.report(ONLY_ONE, message, on, vuid=vuid, related=(first, variable))


def _is_single_in_vulkan(v: Validation, storage: int) -> bool:
    has_banks = storage == STORAGE.PushConstant and v.has(CAPABILITY.PushConstantBanksNV)
    return v.is_vulkan and storage in _ONE_IN_VULKAN and not has_banks


@checks_module
def _push_constants_in_use(v: Validation) -> None:
    """From SPIR-V 1.4 the interface shows this."""
    if v.version >= LISTS_ALL_FROM or not _is_single_in_vulkan(v, STORAGE.PushConstant):
        return
    blocks = [words for words in global_variables(v) if words[3] == STORAGE.PushConstant]
    taken = 0
    for words in blocks if len(blocks) > 1 else ():
        users = v.snapshot.derived(Mentions).entries.get(words[2], 0)
        if twice := users & taken:
            message = (
                f"{entry_name(v.entries[twice.bit_length() - 1])} may use one block of push "
                f"constants, but {v.name(words[2])} is its second"
            )
            v.report(ONLY_ONE, message, words, vuid=standalone(v, "OpEntryPoint-06674"))
        taken |= users
