"""`compare_runs`: checks what it is given, and hands over to the parts that need numpy."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._core.errors import SpirvError, brief
from spvtables._diff.inputs import as_module
from spvtables._reflect.specialising import by_spec_id
from spvtables._run.running import check_setting
from spvtables._validate.validate import validate

if TYPE_CHECKING:
    from spvtables._binary.words.framing import Binary
    from spvtables._diff.behaviour.results import RunComparison
    from spvtables._reflect.choosing import EntryChoice
    from spvtables._reflect.specialising import SpecValues


def compare_runs(
    old: Module | Binary,
    new: Module | Binary,
    *,
    seed: int = 0,
    draws: int | None = None,
    entry_point: EntryChoice = None,
    spec_constants: SpecValues | None = None,
    subgroup_size: int = 32,
    max_steps: int = 20_000,
) -> RunComparison:
    """Runs two modules on the same made-up inputs, and says whether every output agrees.

    Floats agree within Vulkan's precision, and what the old module leaves undefined is not
    compared. A fault that only the new module has, such as a race, is a difference. It needs the
    extra `run`.

    Args:
        old: A module, or its bytes.
        new: Another. Resources are matched by set and binding, and the rest by location.
        seed: The same seed makes the same inputs.
        draws: How many sets of inputs to try. The default is 6, more while some code has not
            run, and a few with unusual sizes.
        entry_point: As for `reflect`. The default is each of the old module's.
        spec_constants: Values that hold for every draw. Other constants vary if both modules have
            them, and otherwise keep their defaults.
        subgroup_size: As for `run`.
        max_steps: As for `run`. A draw on which the old module does not end is left out.

    Raises:
        ValidationError: A module is not valid.
        SpirvError: A module cannot be run, or the old one ends on no draw.
    """
    check_setting(subgroup_size)
    from spvtables._diff.behaviour.entries import compare_entries
    from spvtables._diff.behaviour.search import Options

    if draws is not None and operator.index(draws) < 1:
        raise ValueError(f"draws must be at least 1, not {brief(draws)}")
    old, new = as_module(old), as_module(new)
    for age, module in (("old", old), ("new", new)):
        try:
            validate(module).check()
        except SpirvError as error:
            error.add_note(f"in the {age} module")
            raise
    given = by_spec_id(spec_constants, [Snapshot.of(old), Snapshot.of(new)])
    options = Options(operator.index(seed), draws, given, subgroup_size, operator.index(max_steps))
    return compare_entries(old, new, entry_point, options)
