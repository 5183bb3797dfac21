"""Cuts the steps of a comparison into hunks."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.words.framing import RESERVED_VERSION_BYTES, version_of
from spvtables._compare.renaming import stated_header
from spvtables._compare.script import Section, Step
from spvtables._diff.lines import Lines, marked
from spvtables._diff.results import DiffHunk, DiffLine


def header_hunks(old: Snapshot, new: Snapshot) -> list[DiffHunk]:
    pairs = zip(_header_lines(old), _header_lines(new), strict=True)
    lines = [line for pair in pairs if pair[0] != pair[1] for line in marked(*pair)]
    return [DiffHunk("header", 0, 0, _removals_first(lines))] if lines else []


def _header_lines(snapshot: Snapshot) -> tuple[str, str]:
    version, schema = stated_header(snapshot)
    odd = f" ({version:#010x})" if version & RESERVED_VERSION_BYTES else ""
    return "; Version: {}.{}{}".format(*version_of(version), odd), f"; Schema: {schema}"


def hunks_of(section: Section, lines: Lines, context: int) -> Iterator[DiffHunk]:
    heading = _heading(section, lines)
    for near in _near_changes((step.is_change for step in section.steps), context):
        # Only now is anything printed. A long string may then fall into several hunks.
        shown = [(step, line) for step in section.steps[near] for line in lines.of(step)]
        for part in _near_changes((line.sign != " " for _, line in shown), context):
            steps = [step for step, _ in shown[part]]
            yield DiffHunk(
                heading, *_starts(steps), _removals_first(line for _, line in shown[part])
            )


def _heading(section: Section, lines: Lines) -> str:
    if section.new and section.new.id is not None:
        return f"%{lines.new_names.get(section.new.id)}"
    if section.old and section.old.id is not None:
        return f"%{lines.old_names.get(section.old.id)}"
    return "code outside any function" if section.old or section.new else "declarations"


def _near_changes(changes: Iterable[bool], context: int) -> list[slice]:
    found: list[slice] = []
    for at, is_change in enumerate(changes):
        if is_change:
            start = max(at - context, 0)
            if found and found[-1].stop >= start:
                start = found.pop().start
            found.append(slice(start, at + context + 1))
    return found


def _starts(steps: list[Step]) -> tuple[int, int]:
    return (
        next((step.old + 1 for step in steps if step.old is not None), 0),
        next((step.new + 1 for step in steps if step.new is not None), 0),
    )


def _removals_first(lines: Iterable[DiffLine]) -> tuple[DiffLine, ...]:
    runs = groupby(lines, lambda line: line.sign == " ")
    return tuple(line for _, run in runs for line in sorted(run, key=lambda line: line.sign == "+"))
