"""Which shader stages and execution modes allow an instruction: grammar/opcode_stages.toml."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from spvtables._analysis.interface.entry_points import Entry, entry_points
from spvtables._binary.tables.known import MODE, STAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._generated.opcode_stages import STAGE_LIMITS
from spvtables._validate.context import either
from spvtables._validate.registry import Check, checks
from spvtables._validate.rules import STAGE_LIMIT, Rule

if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._analysis.snapshot import Snapshot
    from spvtables._binary.operands.anatomy import Words
    from spvtables._validate.context import Context
    from spvtables._validate.validation import Validation

MODE_FOR_OPERATION = Rule(
    "operation-mode",
    "Some instructions need an execution mode on each entry point that reaches them, such as one "
    "that says how fragments are interlocked.",
    immediate=False,
)
MESH_OUTPUTS = Rule(
    "mesh-outputs",
    "A mesh shader cannot output more vertices or primitives than its execution modes declare.",
    immediate=False,
)


def stage_checks(set_module: str, number: int) -> tuple[Check, ...]:
    limit = STAGE_LIMITS.get((set_module, number))
    if limit is None:
        return ()
    stages, modes, is_enforced = frozenset(limit[0]), limit[1], limit[2]

    def enforce(v: Context, words: Words) -> None:
        v.only_in(stages, v.subject(words))
        if modes:
            v.for_entries(_mode_test(modes, v.subject(words)), MODE_FOR_OPERATION)

    def advise(v: Validation, words: Words) -> None:
        reached_by = v.calls.reached_by.get(v.function, 0)
        for stage, entries in v.snapshot.derived(_entries_by_stage).items():
            if stage not in stages and entries & reached_by:
                allowed = either(name_of("ExecutionModel", each) for each in sorted(stages))
                found = f"a {name_of('ExecutionModel', stage)} entry point reaches it"
                v.warn(
                    STAGE_LIMIT, f"{v.subject(words)} is only for the {allowed} stage, but {found}"
                )
                return

    return (Check(enforce, "types") if is_enforced else Check(advise, needs_module=True),)


def _entries_by_stage(snapshot: Snapshot) -> dict[int, int]:
    found: dict[int, int] = {}
    for entry in snapshot.derived(entry_points):
        if entry.stage is not None:
            found[entry.stage] = found.get(entry.stage, 0) | entry.bit
    return found


@cache
def _mode_test(modes: tuple[int, ...], subject: str) -> Callable[[Entry], str | None]:
    def test(entry: Entry) -> str | None:
        if any(mode in entry.modes for mode in modes):
            return None
        names = either(name_of("ExecutionMode", mode) for mode in modes)
        return f"{subject} needs the mode {names}, which the entry point {brief(entry.name)} lacks"

    return test


@checks("SetMeshOutputsEXT", by="operands")
def _mesh_outputs(v: Context, words: Words) -> None:
    for at, mode in ((1, MODE.OutputVertices), (2, MODE.OutputPrimitivesEXT)):
        if count := v.integer(words[at]):
            v.for_entries(_output_test(v.operand(words, at), mode, count), MESH_OUTPUTS)


@lru_cache(maxsize=1024)
def _output_test(subject: str, mode: int, count: int) -> Callable[[Entry], str | None]:
    def test(entry: Entry) -> str | None:
        declared = entry.modes.get(mode) if entry.stage == STAGE.MeshEXT else None
        if not declared or count <= declared[0][3]:
            return None
        return (
            f"{subject} is {count}, but the entry point {brief(entry.name)} declares "
            f"{name_of('ExecutionMode', mode)} {declared[0][3]}"
        )

    return test
