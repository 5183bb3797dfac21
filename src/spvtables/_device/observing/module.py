"""Everything that a module asks of a device, beginning with what it declares."""

from collections.abc import Iterable
from functools import cache

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import current_numbers, name_of
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._device.demands import Demand, Demands
from spvtables._device.observing.modes import observe_modes
from spvtables._device.observing.observer import Observer, number_name
from spvtables._device.observing.operations import observe_operations
from spvtables._device.observing.resources import Resources
from spvtables._device.observing.stage_variables import StageVariables
from spvtables._device.relaxations import note_relaxations
from spvtables._generated.vulkan import CAPABILITIES, SPIRV_EXTENSIONS, Way
from spvtables._validate import driver
from spvtables._validate.structure.grammar_fit import UNREADABLE
from spvtables._validate.validation import NOWHERE, Validation

_VUID = "VUID-VkShaderModuleCreateInfo-pCode-0"
_EVERYWHERE = (("1.0", None, None),)


def all_demands(v: Validation, entries: Iterable[Entry], constants: Constants) -> Demands | None:
    """None if the module is too malformed to tell. `v` has been checked, and then says why.

    The problems in `v` that a feature would lift become demands.
    """
    if v.unsound or not v.is_well_nested or any(f.rule is UNREADABLE for _, f in v.problems):
        return None
    try:
        demands = _observe(Observer(v, entries, constants))
    except driver.MISSTEPS as error:
        # As the validator's own checks may, these can stumble over what another has refused.
        if not v.problems:
            driver._report_misstep(v, "what a device must have", error)
        return None
    note_relaxations(v, demands)
    return demands


def _observe(o: Observer) -> Demands:
    o.note(("spirv", "{}.{}".format(*o.v.version)), NOWHERE)
    _declarations(o)
    observe_operations(o)
    resources, stage_variables = Resources(o), StageVariables(o)
    for entry in o.entries:
        observe_modes(o, entry)
        payload = resources.observe(entry)
        stage_variables.observe(entry, payload, resources.writable(entry))
    return o.demands


def _declarations(o: Observer) -> None:
    snapshot = o.snapshot
    for index in snapshot.indices(OP.Capability):
        capability = snapshot.words[index][1]
        if (ways := _ways_by_capability().get(capability, ())) != _EVERYWHERE:
            key = ("capability", name_of("Capability", capability))
            vuid = _VUID + ("8740" if ways else "8739")
            o.demands.setdefault(key, Demand(key, ways, vuid, index))
            o.note(("portability", key[1]), index)
    for index in snapshot.indices(OP.Extension):
        name = read_string(snapshot.words[index][1:])
        key, ways = ("extension", printable(name, MAX_QUOTED)), SPIRV_EXTENSIONS.get(name, ())
        o.demands.setdefault(key, Demand(key, ways, _VUID + ("8742" if ways else "8741"), index))
    for index in snapshot.indices(OP.TypeInt, OP.TypeFloat):
        if (words := snapshot.words[index])[2] > 32:
            o.note(("number", number_name(snapshot.types[words[1]])), index)


@cache
def _ways_by_capability() -> dict[int, tuple[Way, ...]]:
    """vk.xml may list one capability under each of its names."""
    found: dict[int, tuple[Way, ...]] = {}
    for name, ways in CAPABILITIES.items():
        if (number := current_numbers("Capability").get(name)) is not None:
            found[number] = tuple(dict.fromkeys(found.get(number, ()) + ways))
    return found
