"""Makes draws for one entry point, until the modules differ or enough of their code has run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from spvtables._binary.tables.known import OP, STAGE
from spvtables._core.errors import SpirvError
from spvtables._diff.behaviour.bindings import misfit
from spvtables._diff.behaviour.draws import Draw, Twist
from spvtables._diff.behaviour.fields import dtype_of
from spvtables._diff.behaviour.numbers import STYLES, TAME, Constants, Numbers
from spvtables._diff.behaviour.results import RunDifference
from spvtables._diff.behaviour.sides import Side, Subject
from spvtables._diff.behaviour.trials import Trial
from spvtables._reflect.specialising import SpecValue
from spvtables._run.counts import Counts
from spvtables._run.images.image import image_type

# While some code has not run, draws go on until this many in a row have reached no more of it.
_PATIENCE, _MOST_DRAWS = 12, 48
# A loop that a made-up count keeps going is not worth waiting for.
_FIRST_STEPS = 1024
_MOST_ROOM = 64
_MEASURING = OP("ArrayLength UntypedArrayLengthKHR ImageQuerySize ImageQuerySizeLod")


class Options(NamedTuple):
    """As `compare_runs` describes them."""

    seed: int
    draws: int | None
    spec_constants: Mapping[int, SpecValue]
    subgroup_size: int
    max_steps: int


class Outcome(NamedTuple):
    """What is kept of a trial."""

    counts: Counts
    new_counts: Counts
    compared: int
    kinds: frozenset[str]


class Search:
    """`outcomes` has the draws that count, and `difference` the first that was found in them.

    A draw on which the old module has a fault proves little. It counts only if it reaches code, or
    gives outputs, that the faultless draws do not.
    """

    def __init__(self, old: Subject, new: Subject, options: Options) -> None:
        self._subjects, self._options = (old, new), options
        self._sides = Side(old, options.spec_constants), Side(new, options.spec_constants)
        self._constants = Constants.of([old.program, new.program])
        self._steps, self._may_wait = min(_FIRST_STEPS, options.max_steps), True
        self._room, self._may_be_wide = 1, True
        self.outcomes: list[Outcome] = []
        changed = misfit(*self._sides)
        self.difference = RunDifference(changed) if changed else None
        most = options.draws or _MOST_DRAWS
        twisted = min(len([*self._twists()]), max(most - len(STYLES), 0))
        if not self.difference:
            self._search(most - twisted)
        if not self.difference:
            self._twist(twisted)

    def _search(self, most: int) -> None:
        spoilt: list[Trial] = []
        ran, ran_at_all, has_values = set[int](), set[int](), False
        options, last_gain, unended = self._options, 0, None
        for number in range(most):
            if not options.draws and number >= len(STYLES):
                is_stuck = number > last_gain + _PATIENCE or not ran_at_all
                if is_stuck or self._has_seen_all():
                    break
            trial = self._trial(Numbers(options.seed, number, self._constants))
            if "no-end" in trial.kinds:
                unended = unended or next(x for x in trial.faults if x.kind == "no-end")
                continue
            if is_gain := not trial.ran <= ran_at_all:
                last_gain, ran_at_all = number, ran_at_all | trial.ran
            if trial.kinds:
                spoilt += [trial] * (is_gain or len(spoilt) < len(STYLES))
            elif self._differs(trial):
                return
            else:
                ran, has_values = ran | trial.ran, has_values or bool(trial.compared)
        if not ran_at_all:
            raise SpirvError(
                f"nothing can be compared, as the old module ends on no draw:\n{unended}"
            )
        for trial in spoilt:
            if (trial.ran - ran or (trial.compared and not has_values)) and self._differs(trial):
                return

    def _twist(self, most: int) -> None:
        numbers = Numbers(self._options.seed, 0, self._constants)
        for twist in [*self._twists()][:most]:
            trial = self._attempt(*self._sides, numbers, twist)
            if not trial.kinds and self._differs(trial):
                return

    def _twists(self) -> Iterator[Twist]:
        """Those that could show something new."""
        old = self._sides[0]
        if any(each.module.find(*_MEASURING) for each in self._sides):
            yield "tight"
        if old.entry.model == STAGE.GLCompute and self._may_be_wide:
            yield from ("tall", "deep")
        if any(image_type(each.type) for each in old.interface.resources):
            yield "uneven"

    def _differs(self, trial: Trial) -> bool:
        new_counts, self.difference = trial.compare()
        self.outcomes.append(Outcome(trial.counts, new_counts, trial.compared, trial.kinds))
        return self.difference is not None

    def _has_seen_all(self) -> bool:
        return (
            summed(each.counts for each in self.outcomes).coverage == 1
            and summed(each.new_counts for each in self.outcomes).coverage == 1
        )

    def _trial(self, numbers: Numbers) -> Trial:
        if varied := self._varied_constants(numbers):
            given = {**varied, **self._options.spec_constants}
            try:
                old, new = (Side(each, given) for each in self._subjects)
                return self._attempt(old, new, numbers)
            except SpirvError:
                pass  # Not every value is one that the shader's author allows.
        trial = self._attempt(*self._sides, numbers)
        if numbers.draw < TAME and "no-end" in trial.kinds and self._may_wait:
            steps, self._steps, self._may_wait = self._steps, self._options.max_steps, False
            trial = self._attempt(*self._sides, numbers)
            self._steps = steps if "no-end" in trial.kinds else self._steps
        if numbers.draw == 1 and "data-race" in trial.kinds:
            # The shader may be meant for one workgroup.
            self._may_be_wide = False
            narrow = self._attempt(*self._sides, numbers)
            self._may_be_wide = "data-race" in narrow.kinds
            trial = trial if self._may_be_wide else narrow
        if numbers.draw < TAME and "out-of-bounds" in trial.kinds and self._room == 1:
            self._room = _MOST_ROOM
            roomy = self._attempt(*self._sides, numbers)
            if len(roomy.faults) < len(trial.faults):
                return roomy
            self._room = 1
        return trial

    def _attempt(self, old: Side, new: Side, numbers: Numbers, twist: Twist | None = None) -> Trial:
        is_wide = self._may_be_wide and (numbers.draw % 2 == 1 or twist == "tight")
        draw = Draw(old, new, numbers, self._room, is_wide, twist)
        return Trial(old, new, draw, self._steps, self._options.subgroup_size)

    def _varied_constants(self, numbers: Numbers) -> dict[int, SpecValue]:
        """One that a module has lost keeps its default, since it may have been frozen to that."""
        old, new = (side.interface.spec_constants for side in self._sides)
        shared = {(each.spec_id, dtype_of(each.type)) for each in new}
        varied: dict[int, SpecValue] = {}
        for each in old if numbers.draw >= TAME else ():
            random, dtype = numbers.random(("constant", each.spec_id)), dtype_of(each.type)
            if isinstance(each.default, tuple) or (each.spec_id, dtype) not in shared:
                continue
            if isinstance(each.default, bool):
                varied[each.spec_id] = bool(random.integers(2))
            elif isinstance(each.default, float):
                varied[each.spec_id] = int(random.integers(-32, 64)) / 16
            elif random.integers(2):
                # It may be the length of an array in a block, which cannot grow.
                varied[each.spec_id] = int(random.integers(1, max(min(each.default, 8), 3) + 1))
        return varied


def summed(draws: Iterable[Counts]) -> Counts:
    instructions, lines, sources = Counter[int](), Counter[tuple[str, int]](), {}
    for each in draws:
        instructions.update(each.instructions)
        lines.update(each.lines)
        sources.update(each.sources)
    return Counts(instructions, dict(sorted(lines.items())), {}, sources)
