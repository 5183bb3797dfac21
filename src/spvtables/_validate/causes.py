"""Keeps the problems that are causes, and drops those that follow from another."""

from collections.abc import Iterable
from functools import cache

from spvtables._generated.roles import SECTIONS
from spvtables._validate.rules import Broken
from spvtables._validate.validation import NOWHERE, Unmet, Validation


def causes(v: Validation, findings: list[tuple[int, Broken]]) -> list[tuple[int, Broken]]:
    """In the module's order, and each once. If there is any finding, one is kept."""
    ordered = sorted(findings, key=lambda each: each[0])
    if not ordered:
        return []
    doubtful = _doubtful_ids(v)

    @cache
    def uses_a_doubtful_id(index: int) -> bool:
        words = v.snapshot.words[index]
        return _any_is_cause(v, index, map(words.__getitem__, v.anatomy(words).ids), doubtful)

    kept: dict[object, tuple[int, Broken]] = {}
    for index, finding in ordered:
        if isinstance(finding, Unmet):
            kept.setdefault(finding.need, (index, finding))
        elif (
            index == NOWHERE
            or finding.rule.is_always_a_cause
            or not (uses_a_doubtful_id(index) or _any_is_cause(v, index, finding.related, doubtful))
        ):
            kept.setdefault((index, finding.rule, finding.message), (index, finding))
    return list(kept.values()) or ordered[:1]


def _doubtful_ids(v: Validation) -> set[int]:
    """The ids whose instruction is refused, and the types and values that are made of such types."""
    doubtful = set(v.faulty_ids)
    for words in v.snapshot.words if doubtful else ():
        anatomy = v.anatomy(words)
        if anatomy.result:
            rests_on = anatomy.ids if anatomy.opcode in SECTIONS else (1,) * anatomy.has_type
            if any(words[place] in doubtful for place in rests_on):
                doubtful.add(words[anatomy.result])
    return doubtful


def _any_is_cause(v: Validation, index: int, ids: Iterable[int], doubtful: set[int]) -> bool:
    words = v.snapshot.words[index]
    result = v.anatomy(words).result
    # Of two instructions that use each other, the first is the cause.
    return any(
        not result or (id != words[result] and v.snapshot.position.get(id, NOWHERE) < index)
        for id in doubtful.intersection(ids)
    )
