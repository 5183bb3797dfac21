"""What the checks ask a module to declare: all of it, or only what it lacks."""

from collections.abc import Callable
from typing import NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Words
from spvtables._validate.driver import check_all, run_checks
from spvtables._validate.options import Environment, Options, environment
from spvtables._validate.structure.features import needs_of_the_grammar
from spvtables._validate.validation import Need, Validation


class Cause(NamedTuple):
    """The first instruction that has a need, and what a message calls it."""

    position: int
    subject: str


class Survey(Validation):
    """A run of the checks that keeps each need in `causes`, whether or not the module meets it."""

    def __init__(self, snapshot: Snapshot, env: Environment, names: Callable[[int], str]) -> None:
        super().__init__(snapshot, env, Options(), names)
        self.causes: dict[Need, Cause] = {}
        check_all(self)
        # The checks stop early at a module that is malformed, and the grammar still has its say.
        needs_of_the_grammar(self)
        self.causes = dict(sorted(self.causes.items(), key=lambda item: item[1].position))

    def can_skip(self, *capabilities: int) -> bool:
        return False

    def meets(self, subject: str, need: Need, on: Words | int | None) -> bool:
        # As an effect, it has the driver look at every instruction and not at a sample.
        self.effects += 1
        index = self._index_of(on)
        if need not in self.causes or index < self.causes[need].position:
            self.causes[need] = Cause(index, subject)
        return need.is_met_by(self)


def unmet_needs(module: Module, target_env: str | None = None) -> list[Need]:
    """In the order of the instructions that have them. Meeting these may uncover more."""
    needs = run_checks(module, environment(target_env), Options()).needs
    return sorted(needs, key=needs.__getitem__)
