"""Runs every check on a module."""

from collections.abc import Callable, Hashable, Iterable
from itertools import compress

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.anatomy import Anatomy
from spvtables._binary.module import Module
from spvtables._validate.likeness import Likeness
from spvtables._validate.naming import friendly_names
from spvtables._validate.options import Environment, Options
from spvtables._validate.registry import MODULE_CHECKS, Check, load_checks
from spvtables._validate.rules import Broken
from spvtables._validate.selection import checks_of
from spvtables._validate.structure.blocks import check_blocks
from spvtables._validate.structure.definitions import check_definitions
from spvtables._validate.structure.grammar_fit import check_grammar_fit
from spvtables._validate.structure.sections import check_sections
from spvtables._validate.validation import NOWHERE, Validation

# With fewer instructions that are alike, finding the distinct ones costs more than it saves.
_WORTH_SAMPLING = 4
# What a check raises when it meets something that another check refuses.
_MISSTEPS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def run_checks(
    module: Module, env: Environment, options: Options, names: Callable[[int], str] | None = None
) -> Validation:
    load_checks()
    v = Validation(Snapshot.of(module), env, options, names or friendly_names(module))
    # Nothing can be said of a module that cannot be read.
    if check_grammar_fit(v):
        v.is_well_nested = check_sections(v) and check_blocks(v)
        check_definitions(v)
        _Driver(v).run()
    return v


class _Driver:
    def __init__(self, v: Validation) -> None:
        self._v = v
        self._likeness = Likeness(v.snapshot)
        self._refused: set[int] = set()

    def run(self) -> None:
        v = self._v
        for anatomy, indices in v.snapshot.alike.items():
            if v.unsound:
                indices = [index for index in indices if index not in v.unsound]
            if indices:
                self._check_alike(anatomy, indices)
        for check in MODULE_CHECKS:
            v.index = NOWHERE
            try:
                check(v)
            except Broken as finding:
                v.record(finding)
            except _MISSTEPS as error:
                v.missteps.append((check.__name__.strip("_").replace("_", " "), error))
        v.settle_entry_tests()

    def _check_alike(self, anatomy: Anatomy, indices: list[int]) -> None:
        v, words = self._v, self._v.snapshot.words
        checks, unchecked = checks_of(anatomy, words[indices[0]])
        if unchecked:
            v.unchecked.add(unchecked)
        samples: dict[str, tuple[list[Hashable], dict[Hashable, int]]] = {}
        for check in checks:
            refused = len(self._refused)
            if check.by is None or len(indices) < _WORTH_SAMPLING:
                self._run(check, indices)
            else:
                if check.by not in samples:
                    keys = self._likeness.keys(check.by, anatomy, [words[at] for at in indices])
                    samples[check.by] = keys, dict(zip(keys, indices, strict=True))
                self._run_on_samples(check, indices, *samples[check.by])
            if len(self._refused) > refused:
                indices = [index for index in indices if index not in self._refused]
                samples.clear()

    def _run_on_samples(
        self, check: Check, indices: list[int], keys: list[Hashable], samples: dict[Hashable, int]
    ) -> None:
        if remarked := self._run(check, samples.values()):
            again = {key for key, index in samples.items() if index in remarked}
            alike = compress(indices, map(again.__contains__, keys))
            self._run(check, [index for index in alike if index not in remarked])

    def _run(self, check: Check, indices: Iterable[int]) -> set[int]:
        """Gives the indices of which the check had anything to say."""
        v, words, function = self._v, self._v.snapshot.words, check.function
        remarked, effects = set(), v.effects
        for v.index in indices:
            try:
                function(v, words[v.index])
            except Broken as finding:
                v.record(finding)
                self._refuse(v.index)
            except _MISSTEPS as error:
                v.missteps.append((v.subject(words[v.index]), error))
            if v.effects != effects:
                effects = v.effects
                remarked.add(v.index)
        return remarked

    def _refuse(self, index: int) -> None:
        self._refused.add(index)
        words = self._v.snapshot.words[index]
        if result := self._v.anatomy(words).result:
            self._v.faulty_ids.add(words[result])
