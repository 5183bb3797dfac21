"""`vulkan_needs`: what modules need of any device."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.instruction_lines import Places, SourceLocation
from spvtables._analysis.values.constants import Constants
from spvtables._analysis.values.sizes import wrong_sizes
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module, checked_module
from spvtables._core.errors import EncodeError
from spvtables._device.causes import with_causes
from spvtables._device.choosing import Choice
from spvtables._device.demands import Demand, strongest
from spvtables._device.observing.module import declarations, observe
from spvtables._device.results import VulkanNeed, VulkanNeeds, VulkanOption
from spvtables._device.support import VERSIONS, allows, completed, version_of
from spvtables._device.wording import kind_of, spelled
from spvtables._generated.vulkan import Way
from spvtables._reflect.specialising import SpecValues, by_spec_id
from spvtables._validate.driver import check_all
from spvtables._validate.naming import friendly_names
from spvtables._validate.needs import Survey
from spvtables._validate.options import Options, environment
from spvtables._validate.report import ValidationError
from spvtables._validate.validate import report_on
from spvtables._validate.validation import NOWHERE

_OPTIONS = Options(allow_localsizeid=True)


class Found(NamedTuple):
    """A demand with its place. It can pass between processes."""

    demand: Demand
    instruction: Instruction | None
    source: SourceLocation | None


def vulkan_needs(
    module: Module | Iterable[Module],
    *,
    target_env: str | None = None,
    spec_constants: SpecValues | None = None,
) -> VulkanNeeds:
    """The lowest version of Vulkan, and the extensions, features and limits that a module needs.

    Args:
        module: A module, or several, for all that they need together.
        target_env: The version that the application uses, as "vulkan1.3". The lists then leave out
            the extensions that this version has taken in.
        spec_constants: Values by specialisation id or by name. Others keep their defaults.

    Raises:
        ValidationError: A module is so malformed that its needs cannot be told. Lesser faults are
            left to `validate`.
        UnknownNameError: `target_env` is no version of Vulkan, or there is no such constant.
        EncodeError: A constant cannot hold its value, or the values leave an array or a workgroup
            with a size that cannot be.
    """
    is_many = isinstance(module, Iterable) and not isinstance(module, (Module, bytes, str))
    given: Any = module if is_many else [module]
    modules = [*map(checked_module, given)]
    values = by_spec_id(spec_constants, [*map(Snapshot.of, modules)])
    return summary([demands_of(each, values) for each in modules], target_env)


def demands_of(module: Module, values: Mapping[int, Any]) -> list[Found]:
    """`values` are those of the specialisation constants, by their ids."""
    # The oldest Vulkan that takes the module allows the least, and so shows every need.
    targets = [environment(f"vulkan{name}") for name in VERSIONS]
    env = next((each for each in targets if each.version >= module.header.version), targets[-1])
    v = check_all(Survey(Snapshot.of(module), env, _OPTIONS, friendly_names(module)))
    numbers = {id: value for id, value in values.items() if not isinstance(value, tuple)}
    demands = declarations(v.snapshot)
    constants = Constants(v.snapshot, numbers)
    if not observe(v, demands, v.entries, constants):
        raise ValidationError(report_on(module, env, _OPTIONS).problems[:1])
    for message in wrong_sizes(module, constants) if numbers else ():
        raise EncodeError(message)
    places = v.snapshot.derived(Places)
    return [
        (
            Found(each, None, None)
            if each.position == NOWHERE
            else Found(each, module[each.position], places.at(each.position))
        )
        for each in with_causes(v, strongest(demands.values()))
    ]


def summary(shaders: Sequence[Sequence[Found]], target_env: str | None) -> VulkanNeeds:
    at_least = (1, 0) if target_env is None else version_of(target_env)
    choice = Choice([each.demand for found in shaders for each in found], at_least)
    applying = set(choice.demands)
    enabled = [*choice.extensions, *(way[0] for way in choice.ways.values())]
    enabled = [name for name in enabled if kind_of(name) in ("extension", "feature")]
    certain = completed(dict.fromkeys(enabled, True), choice.version)
    needs = [
        _need(shader, each, choice, certain)
        for shader, found in enumerate(shaders)
        for each in found
        if each.demand in applying
    ]
    chosen = [each.chosen for each in needs if each.chosen]
    limits = [(each.name, each.value) for each in chosen if isinstance(each.value, int)]
    return VulkanNeeds(
        choice.version,
        sorted(choice.extensions),
        sorted({each.name for each in chosen if each.kind == "feature"}),
        sorted({str(each) for each in chosen if each.kind == "property"}),
        dict(sorted(limits, key=lambda limit: (limit[0], abs(limit[1])))),
        needs,
    )


def _need(shader: int, found: Found, choice: Choice, certain: Mapping[str, Any]) -> VulkanNeed:
    demand = found.demand

    def option(way: Way) -> VulkanOption:
        kind = kind_of(way[0])
        value = demand.amount if kind == "limit" else way[2]
        return VulkanOption(kind, spelled(way), value, choice.structure(way[0]))

    way = choice.ways.get(demand.ways)
    # A feature or an extension must be enabled, even where every device has it.
    is_passive = way is not None and kind_of(way[0]) in ("limit", "property")
    return VulkanNeed(
        demand.subject,
        tuple(map(option, demand.ways)),
        way and option(way),
        way is not None and is_passive and allows(certain, way, demand.amount),
        shader,
        None if demand.position == NOWHERE else demand.position,
        found.instruction,
        found.source,
        demand.vuid,
    )
