"""What is found in a module, as lines of the table of rules with their places."""

from collections.abc import Iterable
from typing import NamedTuple

from spvtables._generated.device_rules import ONLY_WITH, RULES, SAYS
from spvtables._generated.vulkan import Way

Key = tuple[str, ...]


class Demand(NamedTuple):
    """The instruction at `position` needs one of `ways`. With none, no device can run it.

    `key` begins with the topic. A limit must allow `amount`. `detail` is for the message.
    """

    key: Key
    ways: tuple[Way, ...]
    vuid: str | None
    position: int
    amount: int = 0
    detail: str = ""

    @property
    def only_with(self) -> str | None:
        return ONLY_WITH.get(self.key[0])

    @property
    def subject(self) -> str:
        if self.key[0] not in SAYS:
            declared = "the {} {}".format(*self.key)
            return f"{declared}, for {self.detail}," if self.detail else declared
        words = (each.replace("-", " ") for each in self.key[1:])
        return SAYS[self.key[0]].format(*words, value=self.detail or self.amount)


class Demands(dict[Key, Demand]):
    """Keeps the first place of each line, or the one with the greatest amount."""

    def note(self, key: Key, position: int, amount: int = 0, detail: str = "") -> None:
        """Most of what a module does has no line in the table, and needs nothing."""
        rule = RULES.get(key)
        if rule and (key not in self or abs(amount) > abs(self[key].amount)):
            self[key] = Demand(key, *rule, position, amount, detail)


def strongest(demands: Iterable[Demand]) -> list[Demand]:
    """In the module's order, without those that another one covers.

    The capability Int64Atomics needs any of three features, but an atomic on a buffer just one.
    """
    kept: dict[object, Demand] = {}
    # A line of the table points at a use, and a capability only at its declaration.
    for each in sorted(demands, key=lambda each: (-abs(each.amount), each.key[0] not in SAYS)):
        kept.setdefault((each.ways, each.only_with) if each.ways else each.key, each)
    sets = [set(each.ways) for each in kept.values() if each.ways and not each.only_with]
    found = (
        each
        for each in kept.values()
        if each.amount or not any(other < set(each.ways) for other in sets)
    )
    return sorted(found, key=lambda each: each.position)
