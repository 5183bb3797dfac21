"""Takes ids out of names, decorations and the listings of decoration groups."""

from collections.abc import Container, Iterable, Sequence

from spvtables._analysis.ids.annotations import GROUP_OPCODES
from spvtables._analysis.lookups import Lookups
from spvtables._binary.container.index import ANNOTATIONS
from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._edit.sections import add_instruction

# What a decoration is about: an id, or an id and one of its members.
Subject = tuple[int, ...]

_MEMBER_FORMS = {OP.DecorateId: OP.MemberDecorateIdEXT, OP.DecorateString: OP.MemberDecorateString}
# A longer listing is cut into pieces when a target leaves it, so that the next one leaves quickly.
_LONGEST_LISTING, _PIECE = 64, 8


def needed_ids(instruction: Instruction) -> tuple[int, ...]:
    """The ids that it uses. A name or a decoration does not need its target."""
    if _counter_in(instruction):
        return ()
    if instruction._number not in ANNOTATIONS:
        return instruction.ids
    return () if instruction._number in GROUP_OPCODES else instruction.ids[1:]


def without_targets(annotation: Instruction, gone: Container[int]) -> Instruction | None:
    """What is left of a name, a decoration or a listing once the ids `gone` are no more."""
    if any(each in gone for each in (*annotation.words[1:2], *_counter_in(annotation))):
        return None
    if annotation._number not in GROUP_OPCODES:
        return annotation
    listed = _by_listed(annotation)
    kept = [subject for subject in listed if subject[0] not in gone]
    if len(kept) == len(listed):
        return annotation
    return _relisted(annotation, kept) if kept else None


def _counter_in(instruction: Instruction) -> tuple[int, ...]:
    """A buffer's counter is only described by its decoration, which goes when the counter does."""
    words = instruction.words if instruction._number == OP.DecorateId else ()
    return words[3:4] if words[2:3] == (DECORATION.CounterBuffer,) else ()


def leave_groups(module: Module, subject: Subject, kind: int) -> None:
    """Take `subject` out of each group that gives it this kind, but keep its decorations."""
    annotations = Lookups.of(module).annotations
    left = set()
    for listing in module._index(_by_listed).get(subject):
        group = listing.words[1]
        if not annotations.has(group, kind):
            continue
        if group not in left:
            left.add(group)
            # One of this kind is enough, since the caller is about to replace or remove it.
            stated = annotations.decorations(group)
            first = next(each for each in stated if each.kind == kind)
            for each in [each for each in stated if each.kind != kind or each is first]:
                add_instruction(module, _restated(each.origin, subject))
        kept = [each for each in _by_listed(listing) if each != subject]
        size = _PIECE if len(kept) > _LONGEST_LISTING else _LONGEST_LISTING
        for start in range(0, len(kept), size):
            module.insert_before(listing, _relisted(listing, kept[start : start + size]))
        module.remove(listing)


def copy_decorations(module: Module, source: int, target: int) -> None:
    for each in Lookups.of(module).annotations.decorations(source):
        add_instruction(module, _restated(each.origin, (target,)))


def _by_listed(instruction: Instruction) -> Sequence[Subject]:
    if instruction._number not in GROUP_OPCODES:
        return ()
    listed = instruction.words[2:]
    if instruction._number == OP.GroupDecorate:
        return list(zip(listed, strict=True))
    return list(zip(listed[::2], listed[1::2], strict=False))


def _relisted(listing: Instruction, subjects: Iterable[Subject]) -> Instruction:
    group = listing.words[1]
    return _from_parts(listing._number, group, *(word for each in subjects for word in each))


def _restated(decoration: Instruction, subject: Subject) -> Instruction:
    """The same decoration about another subject. Its parameters need not be understood."""
    opcode = decoration._number
    if len(subject) > 1:
        opcode = _MEMBER_FORMS.get(opcode, OP.MemberDecorate)
    return _from_parts(opcode, *subject, *decoration.words[2:])


def _from_parts(opcode: int, *words: int) -> Instruction:
    return Instruction.from_words((len(words) + 1 << 16 | opcode, *words))
