"""Stable names for the variables, values and labels of a function."""

from itertools import pairwise

from spvtables._analysis.control.bodies import Bodies
from spvtables._binary.tables.known import OP
from spvtables._compare.side import Code, Side
from spvtables._compare.stable.register import Register, digest
from spvtables._compare.stable.stems import literals_of, operation_name, stated_name
from spvtables._generated.groups import MERGES, VARIABLES

_STORAGE = {OP.FunctionParameter, *VARIABLES}
# A label is called after the instruction that first names it, and its place among that one's ids.
_ROLES = {
    (OP.SelectionMerge, 0): "merge",
    (OP.LoopMerge, 0): "break",
    (OP.LoopMerge, 1): "continue",
    (OP.BranchConditional, 1): "then",
    (OP.BranchConditional, 2): "else",
    (OP.Switch, 1): "default",
}


def name_code(side: Side, body: Code, register: Register) -> None:
    _Body(side, body, register).name()


class _Body:
    """Most of its methods give one detail of an id.

    The details that an edit of the source is least likely to touch come first. None looks further
    back than an instruction's operands, or one change would rename all that depends on it.
    """

    def __init__(self, side: Side, body: Code, register: Register) -> None:
        self._side, self._body, self._register = side, body, register
        self._scope = "" if body.id is None else register.names[body.id]
        self._first_user: dict[int | None, int] = {}
        self._arguments: dict[int, tuple[str | None, int]] = {}
        for index in body.indices:
            self._note_uses(index)
        # For each instruction, the one that ends its statement: the first users lead to it.
        self._ends: dict[int, int] = {}
        for index in reversed(body.indices):
            user = self._first_user.get(side.results[index], index)
            self._ends[index] = self._ends.get(user, index)
        self._inner = set(body.inner)
        self._variables: dict[int, str] = {}
        self._briefs: dict[int, int] = {}

    def name(self) -> None:
        side, register = self._side, self._register
        storage: dict[int, str] = {}
        labels: dict[int, str] = {}
        values: dict[int, str] = {}
        for id in self._body.inner:
            opcode = side.opcode_of(id)
            stems = storage if opcode in _STORAGE else labels if opcode == OP.Label else values
            stems[id] = stated_name(side, id) or self._stem(id)
        before = {id: self._itself(other) for other, id in pairwise(storage)}
        details = (self._in_scope, self._itself, self._arguments.get, self._first_block, before.get)
        register.give(storage, details, tag_all=True)
        # From here on, an instruction is also known by the names of its variables.
        self._variables = {id: stated_name(side, id) or register.names[id] for id in storage}
        self._briefs.clear()
        register.give(
            values,
            (self._itself, self._target, self._operands, self._first_block, self._first_use),
            tag_all=True,
        )
        register.give(labels, (self._in_scope, self._opening, self._condition), tag_all=True)

    def _note_uses(self, index: int) -> None:
        side = self._side
        anatomy, uses = side.snapshot.anatomy(side.words[index]), side.uses[index]
        if anatomy.ext_set and anatomy.ext_set.tail:
            return  # It is not semantic, and most likely debug information.
        for place, id in enumerate(uses):
            self._first_user.setdefault(id, index)
            if anatomy.opcode == OP.FunctionCall and place > 1:
                self._arguments.setdefault(id, (self._register.names.get(uses[1]), place))

    def _stem(self, id: int) -> str:
        side = self._side
        if side.opcode_of(id) != OP.Label:
            return operation_name(side, side.snapshot.definitions[id])
        if (user := self._first_user.get(id)) is None:
            return "label"
        opcode = side.words[user][0] & 0xFFFF
        places = (place for place, used in enumerate(side.uses[user][:3]) if used == id)
        role = _ROLES.get((opcode, next(places, -1)))
        return role or ("case" if opcode == OP.Switch else "label")

    def _brief(self, index: int | None) -> int:
        """A digest of an instruction with the names of the declarations and variables it uses."""
        if index is None or index not in self._body.indices:
            return 0
        if index not in self._briefs:
            names = (
                (self._variables if id in self._inner else self._register.names).get(id)
                for id in self._side.uses[index]
            )
            self._briefs[index] = digest(literals_of(self._side, index), *names)
        return self._briefs[index]

    def _in_scope(self, _: int) -> object:
        return self._scope

    def _itself(self, id: int) -> object:
        return self._scope, self._brief(self._side.position[id])

    def _operands(self, id: int) -> object:
        return [self._brief(self._side.position.get(each)) for each in self._side.operands_of(id)]

    def _first_use(self, id: int) -> object:
        return self._brief(self._first_user.get(id))

    def _first_block(self, id: int) -> object:
        user = self._first_user.get(id)
        label = user and self._side.snapshot.derived(Bodies).block_at[user]
        return label and self._stem(label)

    def _target(self, id: int) -> object:
        """What a value's statement ends in, such as a store to a certain variable."""
        return self._brief(self._ends[self._side.position[id]])

    def _opening(self, label: int) -> object:
        """What the first statement of a block ends in."""
        return self._brief(self._ends.get(self._side.position[label] + 1))

    def _condition(self, label: int) -> object:
        """What the branch that leads to a block depends on. It follows any merge instruction."""
        side, user = self._side, self._first_user.get(label)
        if user is None:
            return None
        branch = min(user + (side.words[user][0] & 0xFFFF in MERGES), self._body.indices[-1])
        return [self._brief(side.position.get(id)) for id in side.uses[branch][:1]]
