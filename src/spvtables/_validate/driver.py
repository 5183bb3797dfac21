"""Runs every check on a module."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress, filterfalse

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._validate.likeness import Likeness
from spvtables._validate.naming import friendly_names
from spvtables._validate.options import Environment, Options
from spvtables._validate.registry import MODULE_CHECKS, Check, load_checks
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.selection import Selection, selection_for
from spvtables._validate.structure.blocks import check_blocks
from spvtables._validate.structure.definitions import check_definitions
from spvtables._validate.structure.grammar_fit import check_grammar_fit
from spvtables._validate.structure.operand_kinds import check_operand_kinds, doubtful_instructions
from spvtables._validate.structure.sections import check_sections
from spvtables._validate.validation import NOWHERE, Enough, Validation

CHECK_FAILED = Rule(
    "check-failed",
    "One of the validator's checks could not finish, so the module does not count as valid. That "
    "is a fault of spvtables, and worth reporting together with the module.",
    immediate=False,
)

# With fewer instructions that are alike, finding the distinct ones costs more than it saves.
_WORTH_SAMPLING = 24
# What a check raises when it meets something that another check refuses.
MISSTEPS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
# A check of the module may find a problem for each pair, such as of entry point and variable.
_MOST_FROM_ONE_CHECK = 1000

Function = Callable[[Validation, Words], None]


def run_checks(
    module: Module, env: Environment, options: Options, names: Callable[[int], str] | None = None
) -> Validation:
    names = names or friendly_names(module)
    return check_all(Validation(Snapshot.of(module), env, options, names))


def check_all(v: Validation) -> Validation:
    load_checks()
    try:
        # Nothing can be said of a module that cannot be read.
        if check_grammar_fit(v):
            v.is_well_nested = check_sections(v) and check_blocks(v)
            check_definitions(v)
            _Driver(v).run()
    except MISSTEPS as error:
        v.missteps.append(("the module's structure", error))
    # A check may stumble over what another has refused. Else nobody has vouched for the module.
    if v.missteps and not v.problems:
        _report_misstep(v, *v.missteps[0])
    return v


def _report_misstep(v: Validation, subject: str, error: Exception) -> None:
    reason = printable(f"{type(error).__name__}: {error}", MAX_QUOTED)
    v.enough_at = 0
    v.report(CHECK_FAILED, f"the check of {subject} could not finish ({reason})", NOWHERE)


class _Driver:
    def __init__(self, v: Validation) -> None:
        self._v = v
        self._likeness = Likeness(v.snapshot)
        self._passed_over = set(v.unsound)

    def run(self) -> None:
        v = self._v
        if doubtful := doubtful_instructions(v.snapshot):
            self._run(([check_operand_kinds], sorted(doubtful)))
        singly: list[tuple[Sequence[Function], Iterable[int]]] = []
        for anatomy, indices in v.snapshot.alike.items():
            selection = anatomy.notes.get(Selection) or selection_for(anatomy)
            if selection.unchecked:
                v.unchecked.add(selection.unchecked)
            if len(indices) >= _WORTH_SAMPLING:
                self._run_on_samples(selection.checks, anatomy, indices)
            elif selection.functions:
                singly.append((selection.functions, indices))
        self._run(*singly)
        # Where functions and blocks run into each other, these would only report consequences.
        for check in MODULE_CHECKS if v.is_well_nested else ():
            v.index, v.enough_at = NOWHERE, len(v.problems) + _MOST_FROM_ONE_CHECK
            try:
                check(v)
            except Enough:
                pass
            except Broken as finding:
                v.enough_at = 0
                v.record(finding)
            except MISSTEPS as error:
                v.missteps.append((check.__name__.strip("_").replace("_", " "), error))
        v.enough_at = 0
        v.settle_entry_tests()

    def _run_on_samples(
        self, checks: Sequence[Check], anatomy: Anatomy, indices: list[int]
    ) -> None:
        # The finer measure serves for both, and working out a second would cost more than it saves.
        by = "operands" if any(check.by == "operands" for check in checks) else "types"
        samples: dict[Hashable, int] = {}
        for check in checks:
            if check.by is None:
                self._run(([check.function], indices))
                continue
            samples = samples or dict(zip(self._likeness.keys(by, anatomy), indices, strict=True))
            # A sample that was passed over, or that drew a remark, vouches for no other.
            remarked = self._run(([check.function], samples.values()))
            if doubted := remarked | self._passed_over.intersection(samples.values()):
                again = {key for key, index in samples.items() if index in doubted}
                alike = compress(indices, map(again.__contains__, self._likeness.keys(by, anatomy)))
                self._run(([check.function], filterfalse(doubted.__contains__, alike)))

    def _run(self, *jobs: tuple[Sequence[Function], Iterable[int]]) -> set[int]:
        """A job is some checks and their instructions. Gives those of which anything was said."""
        v, rows, passed_over = self._v, self._v.snapshot.words, self._passed_over
        remarked, effects = set(), v.effects
        for functions, indices in jobs:
            for index in filterfalse(passed_over.__contains__, indices) if passed_over else indices:
                v.index, words = index, rows[index]
                try:
                    for function in functions:
                        function(v, words)
                except Broken as finding:
                    v.record(finding)
                    self._refuse(index)
                except MISSTEPS as error:
                    v.missteps.append((v.subject(words), error))
                if v.effects != effects:
                    effects = v.effects
                    remarked.add(index)
        return remarked

    def _refuse(self, index: int) -> None:
        self._passed_over.add(index)
        words = self._v.snapshot.words[index]
        if result := self._v.anatomy(words).result:
            self._v.faulty_ids.add(words[result])
