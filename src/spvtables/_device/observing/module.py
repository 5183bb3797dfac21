"""Everything that a module asks of a device, beginning with what it declares."""

from collections.abc import Iterable
from functools import cache

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import current_numbers, name_of
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._device.demands import Demand, Demands
from spvtables._device.observing.fast_math import observe_fast_math
from spvtables._device.observing.feedback import observe_feedback
from spvtables._device.observing.modes import observe_modes
from spvtables._device.observing.observer import Observer, number_name
from spvtables._device.observing.operations import observe_operations
from spvtables._device.observing.resources import Resources
from spvtables._device.observing.stage_variables import StageVariables
from spvtables._device.relaxations import note_relaxations
from spvtables._generated.vulkan import CAPABILITIES, SPIRV_EXTENSIONS, Way
from spvtables._validate import driver
from spvtables._validate.structure.grammar_fit import GRAMMAR
from spvtables._validate.validation import NOWHERE, Validation

_VUID = "VUID-VkShaderModuleCreateInfo-pCode-0"
_EVERYWHERE = (("1.0", None, None),)


def declarations(snapshot: Snapshot) -> Demands:
    """What the version, the capabilities and the extensions need. The module may be malformed."""
    demands = Demands()
    demands.note(("spirv", "{}.{}".format(*snapshot.header.version)), NOWHERE)
    for index in snapshot.indices(OP.Capability):
        for capability in snapshot.words[index][1:2]:
            if (ways := _ways_by_capability().get(capability, ())) != _EVERYWHERE:
                key = ("capability", name_of("Capability", capability))
                vuid = _VUID + ("8740" if ways else "8739")
                demands.setdefault(key, Demand(key, ways, vuid, index))
                for topic in ("portability", "companion", "viewport_layer"):
                    demands.note((topic, key[1]), index)
    for index in snapshot.indices(OP.Extension):
        name = read_string(snapshot.words[index][1:])
        key, ways = ("extension", printable(name, MAX_QUOTED)), SPIRV_EXTENSIONS.get(name, ())
        demands.setdefault(key, Demand(key, ways, _VUID + ("8742" if ways else "8741"), index))
        demands.note(("viewport_layer", name), index)
    return demands


def observe(
    v: Validation, demands: Demands, entries: Iterable[Entry], constants: Constants
) -> bool:
    """Adds the rest to `demands`. False if the module is too malformed, and then `v` says why.

    `v` has been checked. Those of its problems that a feature would lift become demands.
    """
    if v.unsound or not v.is_well_nested or any(f.rule is GRAMMAR for _, f in v.problems):
        return False
    try:
        _observe(Observer(v, demands, entries, constants))
    except driver.MISSTEPS as error:
        # As the validator's own checks may, these can stumble over what another has refused.
        if not v.problems:
            driver._report_misstep(v, "what a device must have", error)
        return False
    note_relaxations(v, demands)
    return True


def _observe(o: Observer) -> None:
    for index in o.snapshot.indices(OP.TypeInt, OP.TypeFloat):
        if (words := o.snapshot.words[index])[2] > 32:
            o.note(("number", number_name(o.snapshot.types[words[1]])), index)
    observe_operations(o)
    observe_fast_math(o)
    observe_feedback(o)
    resources, stage_variables = Resources(o), StageVariables(o)
    for entry in o.entries:
        observe_modes(o, entry)
        payload = resources.observe(entry)
        stage_variables.observe(entry, payload, resources.storage_bindings(entry))


@cache
def _ways_by_capability() -> dict[int, tuple[Way, ...]]:
    """vk.xml may list one capability under each of its names."""
    found: dict[int, tuple[Way, ...]] = {}
    for name, ways in CAPABILITIES.items():
        if (number := current_numbers("Capability").get(name)) is not None:
            found[number] = tuple(dict.fromkeys(found.get(number, ()) + ways))
    return found
