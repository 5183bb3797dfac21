"""What signatures cannot say of clspv's reflection: its versions, and the kernels that it names."""

from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.files import string_of
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import STAGE
from spvtables._core.errors import brief
from spvtables._generated.extended_sets import VERSIONS
from spvtables._validate.computations.extended import checks_extended, require_version
from spvtables._validate.computations.operation import (
    FIRST_ARGUMENT,
    NUMBER_AT,
    SET_AT,
    Operation,
)
from spvtables._validate.context import Context
from spvtables._validate.rules import Rule
from spvtables._validate.validation import Validation

REFLECTED_KERNEL = Rule(
    "reflected-kernel",
    "A Kernel in clspv's reflection names a GLCompute entry point, by its function and its name. "
    "What describes the kernel comes from the same import of the set.",
    immediate=False,
)

_SET = "nonsemantic_clspvreflection"
_ADDED = VERSIONS.get("NonSemantic.ClspvReflection.*", [])
# spirv-val does not hold the later instructions to their versions.
_LAST_ENFORCED = 5


def _entries_by_function(snapshot: Snapshot) -> dict[int, tuple[set[int | None], set[str]]]:
    """The stages and the names that each function has as an entry point."""
    found: dict[int, tuple[set[int | None], set[str]]] = {}
    for entry in snapshot.derived(entry_points):
        stages, names = found.setdefault(entry.function, (set(), set()))
        stages.add(entry.stage)
        names.add(entry.name)
    return found


@checks_extended(_SET)
def _version_and_import(v: Context, words: Words) -> None:
    for number, fewest, version in _ADDED:
        is_meant = words[NUMBER_AT] == number and len(words) - FIRST_ARGUMENT >= fewest
        if is_meant and version <= _LAST_ENFORCED:
            subject = f"a {v.subject(words)} with {fewest} operands or more" if fewest else None
            require_version(v, words, version, subject or v.subject(words))
    op = Operation(v, words)
    for at in op.positions_from(FIRST_ARGUMENT):
        if op.defining_number(at) and v.definitions[words[at]][SET_AT] != words[SET_AT]:
            raise op.broken(REFLECTED_KERNEL, at, "comes from another import of the set")


@checks_extended(_SET, "Kernel", needs_module=True)
def _kernel(v: Validation, words: Words) -> None:
    op, function = Operation(v, words), words[FIRST_ARGUMENT]
    stages, names = v.snapshot.derived(_entries_by_function).get(function, ((), ()))
    if stages != {STAGE.GLCompute}:
        complaint = f"is {v.name(function)}, which must be a GLCompute entry point and no other"
        raise op.broken(REFLECTED_KERNEL, FIRST_ARGUMENT, complaint)
    name = string_of(v.snapshot, words[FIRST_ARGUMENT + 1]) or ""
    if name not in names:
        complaint = f"is {brief(name)}, but the entry point is called {brief(min(names))}"
        raise op.broken(REFLECTED_KERNEL, FIRST_ARGUMENT + 1, complaint)
