"""What the checks ask a module to declare: all of it, or only what it lacks."""

from functools import cached_property
from typing import NamedTuple

from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Words
from spvtables._validate.driver import run_checks
from spvtables._validate.options import Options, environment
from spvtables._validate.validation import Need, Validation


class Cause(NamedTuple):
    """The first instruction that has a need, and what a message calls it."""

    position: int
    subject: str


class Survey(Validation):
    """A validation that also keeps each need that the module meets. It is a little slower."""

    @cached_property
    def _causes(self) -> dict[Need, Cause]:
        return {}

    @cached_property
    def causes(self) -> dict[Need, Cause]:
        """Every need, in the order of the instructions. Ask after the checks have run."""
        return dict(sorted(self._causes.items(), key=lambda item: item[1].position))

    def can_skip(self, *capabilities: int) -> bool:
        return False

    def meets(self, subject: str, need: Need, on: Words | int | None) -> bool:
        # As an effect, it has the driver look at every instruction and not at a sample.
        self.effects += 1
        index = self._index_of(on)
        if need not in self._causes or index < self._causes[need].position:
            self._causes[need] = Cause(index, subject)
        return need.is_met_by(self)


def unmet_needs(module: Module, target_env: str | None = None) -> list[Need]:
    """In the order of the instructions that have them. Meeting these may uncover more."""
    needs = run_checks(module, environment(target_env), Options()).needs
    return sorted(needs, key=needs.__getitem__)
