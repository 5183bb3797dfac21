"""Compares two modules."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._compare.comparison import compare
from spvtables._compare.script import Section
from spvtables._core.errors import SpirvError, brief
from spvtables._diff.hunks import header_hunks, hunks_of
from spvtables._diff.inputs import as_module, without_debug
from spvtables._diff.lines import Lines
from spvtables._diff.naming import OldNames, OwnNames
from spvtables._diff.results import Diff
from spvtables._reflect.changes import layout_changes
from spvtables._reflect.reflection import reflect

if TYPE_CHECKING:
    from spvtables._binary.instruction import Instruction
    from spvtables._binary.words.framing import Binary


def diff(
    old: Module | Binary, new: Module | Binary, *, ignore_debug: bool = False, context: int = 3
) -> Diff:
    """How two modules differ. They need not be valid, and neither is changed.

    The numbers of ids, the bound, the generator and the order of declarations and functions are
    no difference. The version is one.

    Args:
        old: A module, or its bytes.
        new: Another.
        ignore_debug: Leave out what `edit.strip_debug` would remove, such as names and lines.
        context: How many unchanged lines to show on each side of a change.

    Raises:
        DecodeError: The bytes are no module.

    >>> from spvtables import assemble
    >>> diff(assemble("%1 = OpTypeFloat 32"), assemble("%1 = OpTypeFloat 16"))
    <Diff: 1 instruction changed, in the declarations.>
    """
    if context < 0:
        raise ValueError(f"context is a number of lines, and cannot be {brief(context)}")
    old, new = as_module(old), as_module(new)
    before, after = (without_debug(each) if ignore_debug else each for each in (old, new))
    old_snapshot, new_snapshot = Snapshot.of(before), Snapshot.of(after)
    same, ids, sections = compare(old_snapshot, new_snapshot)
    if same:
        return Diff(True, [], [], [], "No difference.", [], dict(ids))

    changes = [step for section in sections for step in section.steps if step.is_change]
    removed = _instructions(before, [step.old for step in changes])
    added = _instructions(after, [step.new for step in changes])
    new_names = OwnNames(new)
    old_names = OldNames(OwnNames(old), new_names, ids, {each.result_id for each in removed})
    lines = Lines(old_snapshot, new_snapshot, old_names, new_names)
    header = header_hunks(old_snapshot, new_snapshot)
    hunks = header + [hunk for section in sections for hunk in hunks_of(section, lines, context)]
    interface = _interface_changes(old, new)
    summary = _summary(sections, has_new_header=bool(header), has_new_interface=bool(interface))
    return Diff(False, removed, added, interface, summary, hunks, dict(ids))


def _instructions(module: Module, indices: list[int | None]) -> list[Instruction]:
    return [module[index] for index in sorted(index for index in indices if index is not None)]


def _interface_changes(old: Module, new: Module) -> list[str] | None:
    try:
        return layout_changes(reflect(old), reflect(new))
    except SpirvError:
        return None


def _summary(sections: list[Section], *, has_new_header: bool, has_new_interface: bool) -> str:
    counts = Counter(
        "added" if step.old is None else "removed" if step.new is None else "changed"
        for section in sections
        for step in section.steps
        if step.is_change
    )
    clauses = ["the header changed"] * has_new_header
    if verbs := [verb for verb in ("changed", "added", "removed") if counts[verb]]:
        first = f"{_counted(counts[verbs[0]], 'instruction')} {verbs[0]}"
        others = [f"{counts[verb]} {verb}" for verb in verbs[1:]]
        declarations, *functions = sections
        places = ["the declarations"] * any(step.is_change for step in declarations.steps)
        places += [_counted(len(functions), "function")] * bool(functions)
        clauses.insert(0, ", ".join([first, *others, f"in {' and '.join(places)}"]))
    clauses += ["the interface changed"] * has_new_interface
    return f"{'; '.join(clauses).capitalize()}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
