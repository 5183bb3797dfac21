"""Holds what a module needs against what a device has."""

from collections.abc import Callable, Iterable

from spvtables._analysis.interface.entry_points import Entry
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.constants import Constants
from spvtables._binary.tables.spellings import name_of
from spvtables._device.causes import with_causes
from spvtables._device.demands import Demand, Key, strongest
from spvtables._device.observing.module import declarations, observe
from spvtables._device.relaxations import RELAXATIONS, relaxed
from spvtables._device.support import VERSIONS, Support, Version, allows
from spvtables._device.wording import kind_of, needed, shortfall
from spvtables._generated.device_rules import GUARANTEES, RULES
from spvtables._generated.vulkan import PROVIDERS
from spvtables._validate.driver import check_all
from spvtables._validate.needs import Survey
from spvtables._validate.options import Options, environment
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.structure.features import DEVICE_RULES, UNSUPPORTED_CAPABILITY
from spvtables._validate.structure.header import HEADER
from spvtables._validate.validation import Validation


class Judge:
    """One device. It has all of `support`, and one of each tuple in `choices`."""

    def __init__(
        self,
        name: str,
        version: Version,
        support: Support,
        choices: tuple[tuple[Support, ...], ...],
    ) -> None:
        self._name, self._support, self._choices = name, support, choices
        self._version = "{}.{}".format(*version)
        target = "vulkan{}.{}".format(*min(version, max(VERSIONS.values())))
        if target == "vulkan1.1" and support.get("VK_KHR_spirv_1_4"):
            target += "spv1.4"
        self.env = environment(target)
        # LocalSizeId has a line of its own, since the validator allows it from Vulkan 1.3 on.
        self._relaxations = ["allow_localsizeid"] + [
            name
            for name in RELAXATIONS
            if any(allows(support, way) for way in RULES.get(("relaxation", name), ((),))[0])
        ]
        self._options: dict[Options, Options] = {}

    def check(
        self,
        snapshot: Snapshot,
        options: Options,
        names: Callable[[int], str],
        entries: list[Entry] | None = None,
        constants: Constants | None = None,
    ) -> Validation:
        """The validator's checks with what the device allows, and the device's own problems."""
        if options not in self._options:
            self._options[options] = relaxed(options, self._relaxations)
        demands = declarations(snapshot)
        # A survey can say why a declaration is there, which only a refusal needs.
        kind = Survey if self.unmet(demands.values()) else Validation
        v = check_all(kind(snapshot, self.env, self._options[options], names))
        constants = constants or snapshot.derived(Constants)
        if observe(v, demands, v.entries if entries is None else entries, constants) and (
            unmet := self.unmet(demands.values())
        ):
            self._report(v, with_causes(v, _without_repeats(unmet)))
        return v

    def unmet(self, demands: Iterable[Demand]) -> list[Demand]:
        return [each for each in demands if not self._meets(each)]

    def message(self, demand: Demand) -> str:
        lack = shortfall(demand.ways, self._support, self._name, self._version)
        return f"{demand.subject} {needed(demand.ways, demand.amount)}{lack}"

    def _meets(self, demand: Demand) -> bool:
        for way in demand.ways:
            if allows(self._support, way, demand.amount):
                return True
        if demand.only_with and not self._support.get(demand.only_with):
            return True
        return any(
            all(any(allows(each, way, demand.amount) for way in demand.ways) for each in options)
            for options in self._choices
        )

    def _report(self, v: Validation, demands: list[Demand]) -> None:
        # These say the same of the environment as the lines below do of the device.
        keys = {each.key for each in demands}
        v.problems = [each for each in v.problems if not _is_said_again(v, *each, keys)]
        for each in demands:
            finding = Broken(rule_of(each), self.message(each), vuid=each.vuid)
            v.problems.append((each.position, finding))


def rule_of(demand: Demand) -> Rule:
    kind = kind_of(demand.ways[0][0]) if demand.ways else demand.key[0]
    return DEVICE_RULES.get(kind, DEVICE_RULES["feature"])


def _without_repeats(unmet: list[Demand]) -> list[Demand]:
    """A feature that is missing stands for the missing extension that would bring it, and its limits."""
    found = strongest(unmet)
    limits = {name for each in found for way in each.ways for name in _limits_of(way[0])}
    found = [each for each in found if not (each.ways and each.ways[0][0] in limits)]
    for topic in ("extension", "capability"):
        others = [way[0] for each in found if each.key[0] != topic for way in each.ways[:1]]
        brought = {*others, *(name for each in others for name in PROVIDERS.get(each, ()))}
        found = [
            each
            for each in found
            if each.key[0] != topic
            or not any(kind_of(way[0]) == "extension" and way[0] in brought for way in each.ways)
        ]
    return found


def _limits_of(name: str) -> list[str]:
    guaranteed = () if name in VERSIONS else GUARANTEES.get((name,), ())
    return [each for each in guaranteed if kind_of(each) != "feature"]


def _is_said_again(v: Validation, index: int, finding: Broken, keys: set[Key]) -> bool:
    if finding.rule is UNSUPPORTED_CAPABILITY:
        return ("capability", name_of("Capability", v.snapshot.words[index][1])) in keys
    return finding.rule is HEADER and any(key[0] == "spirv" for key in keys)
