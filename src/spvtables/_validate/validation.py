"""One run of the validator: what checks may ask of the whole module, and what they find."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.control.calls import Calls
from spvtables._analysis.control.flow import Flow, Flows
from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._analysis.needs.declared import Features
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._validate.context import Context, either
from spvtables._validate.rules import (
    MISSING_CAPABILITY,
    MISSING_EXTENSION,
    STAGE_LIMIT,
    VERSION,
    Broken,
    Rule,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from spvtables._analysis.snapshot import Snapshot
    from spvtables._binary.operands.anatomy import Anatomy, Words
    from spvtables._validate.options import Environment, Options

    EntryTest = Callable[[Entry], str | None]

# Stands for the module as a whole where an instruction's index is expected.
NOWHERE = -1


class Enough(Exception):
    """Ends a check that has found more problems than any report shows."""


class Need(NamedTuple):
    """Any one of the capabilities or extensions meets it, and so does the version."""

    capabilities: tuple[int, ...]
    extensions: tuple[str, ...]
    version: tuple[int, int] | None

    def is_met_by(self, v: Context) -> bool:
        return (
            not v.capabilities.isdisjoint(self.capabilities)
            or not v.extensions.isdisjoint(self.extensions)
            or (self.version is not None and v.version >= self.version)
        )

    @property
    def rule(self) -> Rule:
        if self.capabilities or not (self.extensions or self.version):
            return MISSING_CAPABILITY
        return MISSING_EXTENSION if self.extensions else VERSION


class Validation(Context):
    """`index` is that of the instruction being checked, or `NOWHERE` during a module's check.

    `problems` and `warnings` hold (index, finding). `unsound` holds the indices of instructions
    that use an undefined id, which no check is shown. `faulty_ids` holds the results of refused
    instructions. `effects` counts all that checks have said, and `missteps` holds the exceptions
    of checks that could not finish. Control flow means nothing unless the module `is_well_nested`,
    nor in `misled_functions`, which name a block that they do not have.
    """

    def __init__(
        self, snapshot: Snapshot, env: Environment, options: Options, names: Callable[[int], str]
    ) -> None:
        version = snapshot.header.version
        super().__init__(snapshot, Features(snapshot.find), version, env, options, names)
        self.snapshot = snapshot
        self.bodies = snapshot.derived(Bodies)
        self.flows = snapshot.derived(Flows)
        self.entries = snapshot.derived(entry_points)
        self.forward_pointers = frozenset(
            id for words in snapshot.find(OP.TypeForwardPointer) for id in words[1:2]
        )
        self.index = NOWHERE
        self.problems: list[tuple[int, Broken]] = []
        self.warnings: list[tuple[int, Broken]] = []
        self.needs: dict[Need, int] = {}
        self.unchecked: set[str] = set()
        self.unsound: set[int] = set()
        self.faulty_ids: set[int] = set()
        self.misled_functions: set[int] = set()
        self.effects = 0
        self.enough_at = 0
        self.is_well_nested = True
        self.missteps: list[tuple[str, Exception]] = []
        self._entry_tests: dict[tuple[EntryTest, Rule, str | None], dict[int, int]] = {}

    @cached_property
    def calls(self) -> Calls:
        return self.snapshot.derived(Calls)

    @property
    def function(self) -> int:
        """The id of the function that the instruction being checked stands in, or 0."""
        return 0 if self.index == NOWHERE else self.bodies.function_at[self.index]

    def anatomy(self, words: Words) -> Anatomy:
        return self.snapshot.anatomy(words)

    def find(self, *opcodes: int) -> list[Words]:
        """The instructions with these opcodes whose ids are all defined, in order."""
        if not self.unsound:
            return self.snapshot.find(*opcodes)
        indices = self.snapshot.indices(*opcodes)
        return [self.snapshot.words[index] for index in indices if index not in self.unsound]

    def sound_flows(self) -> list[Flow]:
        """The control flow of each function that has branches, if they all lead to its blocks."""
        bodies = (each for each in self.bodies.all if len(each.labels) > 1)
        return [self.flows.of(body) for body in bodies if body.id not in self.misled_functions]

    def report(
        self,
        rule: Rule,
        message: str,
        on: Words | int | None = None,
        *,
        at: int = 0,
        vuid: str | None = None,
        related: tuple[int, ...] = (),
    ) -> None:
        """Records a problem and goes on. The arguments are those of `Broken`."""
        self.record(Broken(rule, message, at=at, vuid=vuid, related=related, on=on))

    def record(self, finding: Broken) -> None:
        self.effects += 1
        self.problems.append((self._index_of(finding.on), finding.with_traceback(None)))
        # A need never ends a check, since `declare_missing` must learn of them all.
        if 0 < self.enough_at <= len(self.problems) and not isinstance(finding, Unmet):
            raise Enough

    def warn(
        self,
        rule: Rule,
        message: str,
        *,
        at: int = 0,
        vuid: str | None = None,
        related: tuple[int, ...] = (),
        on: Words | int | None = None,
    ) -> None:
        self.effects += 1
        finding = Broken(rule, message, at=at, vuid=vuid, related=related)
        self.warnings.append((self._index_of(on), finding))

    def require(
        self,
        subject: str,
        capabilities: Iterable[int] = (),
        extensions: Iterable[str] = (),
        version: tuple[int, int] | None = None,
        *,
        at: int = 0,
        vuid: str | None = None,
        on: Words | int | None = None,
        as_warning: bool = False,
    ) -> bool:
        need = Need(tuple(capabilities), tuple(extensions), version)
        if self.meets(subject, need, on):
            return True
        # A capability that the grammar lacks has a negative number, and cannot be declared.
        need = need._replace(capabilities=tuple(each for each in need.capabilities if each >= 0))
        index = self._index_of(on)
        self.needs[need] = min(index, self.needs.get(need, index))
        self.effects += 1
        finding = Unmet(need, need.rule, _unmet(subject, need, self.version), at, vuid, index)
        (self.warnings if as_warning else self.problems).append((index, finding))
        return False

    def meets(self, subject: str, need: Need, on: Words | int | None) -> bool:
        """Every need passes through here, so a subclass can keep those that are met too."""
        return need.is_met_by(self)

    def can_skip(self, *capabilities: int) -> bool:
        """Whether a check may spare itself the search for what needs one of these."""
        return not self.capabilities.isdisjoint(capabilities)

    def only_in(
        self,
        stages: frozenset[int],
        subject: str,
        rule: Rule = STAGE_LIMIT,
        *,
        vuid: str | None = None,
        on: Words | int | None = None,
    ) -> None:
        if not stages.issuperset(self._stages):
            self.for_entries(_stage_test(stages, subject), rule, vuid=vuid, on=on)

    def for_entries(
        self, test: EntryTest, rule: Rule, *, vuid: str | None = None, on: Words | int | None = None
    ) -> None:
        self.effects += 1
        places = self._entry_tests.setdefault((test, rule, vuid), {})
        index = self._index_of(on)
        if index != NOWHERE and (function := self.bodies.function_at[index]):
            places[function] = min(index, places.get(function, index))

    def settle_entry_tests(self) -> None:
        """Reports each function's first instruction that an entry point may not reach."""
        for (test, rule, vuid), places in self._entry_tests.items():
            messages = [test(entry) for entry in self.entries]
            barred = sum(entry.bit for entry in self.entries if messages[entry.number])
            for function, index in places.items() if barred else ():
                if offenders := self.calls.reached_by[function] & barred:
                    first = (offenders & -offenders).bit_length() - 1
                    self.report(rule, messages[first] or "", index, vuid=vuid, related=(function,))

    @cached_property
    def _stages(self) -> set[int]:
        return {entry.stage for entry in self.entries if entry.stage is not None}

    def _index_of(self, on: Words | int | None) -> int:
        if on is None:
            return self.index
        return on if isinstance(on, int) else self.snapshot.index_of(on)


class Unmet(Broken):
    """Many instructions may have one need, and only the first is reported."""

    def __init__(
        self, need: Need, rule: Rule, message: str, at: int, vuid: str | None, index: int
    ) -> None:
        super().__init__(rule, message, at=at, vuid=vuid, on=index)
        self.need = need


def _unmet(subject: str, need: Need, version: tuple[int, int]) -> str:
    ways = []
    if need.capabilities:
        names = (name_of("Capability", each) for each in need.capabilities)
        ways.append(f"the capability {either(names)}")
    if need.extensions:
        ways.append(f"the extension {either(need.extensions)}")
    if need.version is None:
        return f"{subject} needs {', or '.join(ways) or 'more'}, which the module does not declare"
    ways.append("SPIR-V {}.{}".format(*need.version))
    return "{} needs {}, but the module is SPIR-V {}.{}".format(
        subject, ", or ".join(ways), *version
    )


@lru_cache(maxsize=1024)
def _stage_test(stages: frozenset[int], subject: str) -> EntryTest:
    allowed = [name_of("ExecutionModel", stage) for stage in sorted(stages) if stage >= 0]

    def test(entry: Entry) -> str | None:
        if entry.stage is None or entry.stage in stages:
            return None
        return (
            f"{subject} is only for the {either(allowed)} stage, but the "
            f"{name_of('ExecutionModel', entry.stage)} entry point {brief(entry.name)} reaches it"
        )

    return test
