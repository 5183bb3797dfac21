"""The names and decorations of an id, read from words. Decoration groups are resolved here."""

from __future__ import annotations

from typing import TYPE_CHECKING, Generic, TypeVar

from spvtables._binary.operands.anatomy import Anatomy, Words, anatomy_of
from spvtables._binary.tables.known import OP
from spvtables._binary.words.strings import whole_string
from spvtables._generated.opcodes import OpDecorate, OpMemberDecorate, OpName
from spvtables._generated.roles import MEMBER_DECORATIONS

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

# Where a statement stands: its index in a snapshot, or its instruction in a live module.
Origin = TypeVar("Origin")

# (member, decoration) -> its parameters
Firsts = dict[tuple[int | None, int], Words]

GROUP_OPCODES = (OP.GroupDecorate, OP.GroupMemberDecorate)
NAME_OPCODES = (OP.Name, OP.MemberName)
_STRING_OPCODES = (OP.DecorateString, OP.MemberDecorateString)


class Decorated(Generic[Origin]):
    """One decoration of an id, or of its `member`. `parameters` holds raw words.

    `origin` is the statement that names the decoration; for a group, that decorates the group.
    """

    __slots__ = ("kind", "member", "origin", "parameters")

    def __init__(self, kind: int, parameters: Words, member: int | None, origin: Origin) -> None:
        self.kind = kind
        self.parameters = parameters
        self.member = member
        self.origin = origin


class Annotations(Generic[Origin]):
    """`about(id)` gives the names, decorations and group listings that mention an id, in order."""

    def __init__(self, about: Callable[[int], Iterable[tuple[Words, Origin]]]) -> None:
        self._about = about
        self._names: dict[int, dict[int | None, str]] = {}
        self._decorations: dict[int, list[Decorated[Origin]]] = {}
        self._firsts: dict[int, Firsts] = {}
        self._group_firsts: dict[int, Firsts] = {}
        self._groups: set[int] = set()
        self._listings: dict[int, tuple[Words, dict[int, list[int | None]]]] = {}

    def names(self, id: int) -> dict[int | None, str]:
        """The name of the id, under None, and of each member. The first name wins."""
        if id not in self._names:
            names: dict[int | None, str] = {}
            for words, _ in self._about(id):
                if stated := name_in(words):
                    names.setdefault(*stated)
            self._names[id] = names
        return self._names[id]

    def decorations(self, id: int) -> list[Decorated[Origin]]:
        """Those of the id and of its members, in order. Do not change the list."""
        if id not in self._decorations:
            self._decorations[id] = self._collect(id)
        return self._decorations[id]

    def firsts(self, id: int) -> Firsts:
        """(member, decoration) -> its parameters. Of two decorations of one kind the first wins."""
        if id not in self._firsts:
            self._firsts[id] = self._collect_firsts(self._about(id), id)
        return self._firsts[id]

    def has(self, id: int, decoration: int, member: int | None = None) -> bool:
        return (member, decoration) in self.firsts(id)

    def value(self, id: int, decoration: int, member: int | None = None) -> int | None:
        """The first parameter of a decoration, or None."""
        parameters = self.firsts(id).get((member, decoration))
        return parameters[0] if parameters else None

    def forget(self, id: int) -> None:
        """A statement about `id` has come or gone."""
        if id in self._groups:
            self._decorations.clear()
            self._firsts.clear()
            self._group_firsts.clear()
            self._groups.clear()
            self._listings.clear()
        for answers in (self._names, self._decorations, self._firsts):
            answers.pop(id, None)

    def _collect(self, id: int) -> list[Decorated[Origin]]:
        found: list[Decorated[Origin]] = []
        applied: set[tuple[int, int | None]] = set()
        for words, origin in self._about(id):
            if words[0] & 0xFFFF not in GROUP_OPCODES:
                found += _stated_by(words, origin, None)
                continue
            group = words[1]
            self._groups.add(group)
            for member in self._members_listed(words, id):
                if (group, member) not in applied:
                    applied.add((group, member))
                    for stated, stated_at in self._about(group):
                        found += _stated_by(stated, stated_at, member)
        return found

    def _collect_firsts(self, about: Iterable[tuple[Words, Origin]], target: int | None) -> Firsts:
        """A group counts by its firsts, so that a long one costs each target little.

        With no `target`, the statements are a group's own, and other groups do not count.
        """
        found: Firsts = {}
        for words, origin in about:
            if (opcode := words[0] & 0xFFFF) in NAME_OPCODES:
                continue
            if opcode == OpDecorate and len(words) > 2:
                found.setdefault((None, words[2]), words[3:])
            elif opcode == OpMemberDecorate and len(words) > 3:
                found.setdefault((words[2], words[3]), words[4:])
            elif opcode not in GROUP_OPCODES:
                for each in _stated_by(words, origin, None):
                    found.setdefault((each.member, each.kind), each.parameters)
            elif target is not None:
                self._groups.add(group := words[1])
                if group not in self._group_firsts:
                    self._group_firsts[group] = self._collect_firsts(self._about(group), None)
                for member in self._members_listed(words, target):
                    for (own, kind), parameters in self._group_firsts[group].items():
                        found.setdefault((member if own is None else own, kind), parameters)
        return found

    def _members_listed(self, listing: Words, target: int) -> list[int | None]:
        if listing[0] & 0xFFFF == OP.GroupDecorate:
            return [None]
        # A group may list thousands of structs, and each of them asks in turn.
        if id(listing) not in self._listings:
            members: dict[int, list[int | None]] = {}
            for struct, member in zip(listing[2::2], listing[3::2], strict=False):
                members.setdefault(struct, []).append(member)
            self._listings[id(listing)] = listing, members
        return self._listings[id(listing)][1].get(target, [])


def name_in(words: Words) -> tuple[int | None, str] | None:
    """The member, or None for the id itself, and the name that an instruction gives it."""
    if words[0] & 0xFFFF not in NAME_OPCODES:
        return None
    start = 2 if words[0] & 0xFFFF == OpName else 3
    try:
        name = whole_string(words[start:])
    except KeyError:
        return None
    return None if start == 2 else words[2], name


def says_nothing(anatomy: Anatomy) -> bool:
    """Whether it is an OpDecorateString whose decoration takes no text, and so is not applied."""
    if anatomy.opcode not in _STRING_OPCODES or anatomy.problem:
        return False
    return not any(slot.role == "string" for slot, _, _ in anatomy.spans)


def _stated_by(words: Words, origin: Origin, member: int | None) -> list[Decorated[Origin]]:
    opcode, at = words[0] & 0xFFFF, 2
    if opcode in NAME_OPCODES or opcode in GROUP_OPCODES:
        return []
    if opcode in _STRING_OPCODES and says_nothing(anatomy_of(words)):
        return []
    if opcode in MEMBER_DECORATIONS and len(words) > at:
        member, at = words[at], at + 1
    return [Decorated(words[at], words[at + 1 :], member, origin)] if len(words) > at else []
