"""Keeps the problems that are causes, and drops those that follow from another."""

from spvtables._binary.anatomy import Words
from spvtables._generated.roles import SECTIONS
from spvtables._validate.rules import Broken
from spvtables._validate.validation import NOWHERE, Unmet, Validation


def causes(v: Validation, findings: list[tuple[int, Broken]]) -> list[tuple[int, Broken]]:
    """In the module's order, and each once. If there is any finding, one is kept."""
    ordered = sorted(findings, key=lambda each: each[0])
    if not ordered:
        return []
    doubtful = _doubtful_ids(v)
    kept: dict[object, tuple[int, Broken]] = {}
    for index, finding in ordered:
        if isinstance(finding, Unmet):
            kept.setdefault(finding.need, (index, finding))
        elif index == NOWHERE or not _follows(v, index, finding, doubtful):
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


def _follows(v: Validation, index: int, finding: Broken, doubtful: set[int]) -> bool:
    if finding.rule.is_always_a_cause:
        return False
    words: Words = v.snapshot.words[index]
    anatomy = v.anatomy(words)
    own = words[anatomy.result] if anatomy.result else 0
    position = v.snapshot.position
    for id in (*map(words.__getitem__, anatomy.ids), *finding.related):
        # Of two instructions that use each other, the first is the cause.
        if id in doubtful and id != own and (not own or position.get(id, NOWHERE) < index):
            return True
    return False
