"""Leads from a declaration to the instruction that is the reason for it, and to its source line."""

from collections.abc import Iterable

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.instruction_lines import Places
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.sets import NON_SEMANTIC_PREFIX
from spvtables._device.demands import Demand
from spvtables._validate.needs import Cause, Survey
from spvtables._validate.validation import NOWHERE, Validation

_DECLARING = OP("Capability Extension")
_HEADS = OP("Variable Function FunctionParameter")


def with_causes(v: Validation, demands: Iterable[Demand]) -> list[Demand]:
    """Each demand at its first use, which is in a function where that gives a source line."""
    found = []
    for each in demands:
        is_declaration = each.key[0] in ("capability", "extension")
        if is_declaration and isinstance(v, Survey) and (cause := _cause(v, each)):
            each = each._replace(position=cause.position, detail=cause.subject)
        found.append(each._replace(position=_with_a_line(v.snapshot, each.position)))
    return sorted(found, key=lambda each: each.position)


def _cause(survey: Survey, demand: Demand) -> Cause | None:
    """The first need that only this declaration meets. A module may declare what it never uses."""
    words = survey.snapshot.words
    kind, name = demand.key
    declared = {each[1] for each in survey.snapshot.find(OP.Capability)}
    own = {words[demand.position][1]}
    if kind == "extension":
        own = {each for each in declared if name in descriptors_of("Capability")[each].extensions}
    for need, cause in survey.causes.items():
        meeting = declared.intersection(need.capabilities)
        is_own = name in need.extensions or (meeting and meeting <= own)
        if is_own and words[cause.position][0] & 0xFFFF not in _DECLARING:
            return cause
    return None


def _with_a_line(snapshot: Snapshot, start: int) -> int:
    """`start`, or the nearest instruction with a source line that uses what it declares."""
    places = snapshot.derived(Places)
    if start == NOWHERE or not places.marks or places.at(start):
        return start
    words = snapshot.words[start]
    is_annotation = words[0] & 0xFFFF in ANNOTATIONS
    level = [snapshot.position.get(words[1], start) if is_annotation else start]
    seen = set(level)
    while level:
        users = []
        for index in level:
            if at := snapshot.anatomy(words := snapshot.words[index]).result:
                users += [each for each in snapshot.users(words[at]) if each not in seen]
        level = sorted(set(users))
        seen.update(level)
        for index in level:
            if places.at(index) and _is_code(snapshot, index):
                return index
    return start


def _is_code(snapshot: Snapshot, index: int) -> bool:
    """Variables stand at a function's head, and debug information does nothing."""
    words = snapshot.words[index]
    if words[0] & 0xFFFF in _HEADS:
        return False
    return not str(snapshot.context(words)).startswith(NON_SEMANTIC_PREFIX)
