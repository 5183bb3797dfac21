"""An instruction as an object that knows its operands, its users, and what is said about it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.sets import ExtSet, find_set
from spvtables._generated.opcodes import OPNAMES
from spvtables._generated.roles import TERMINATORS
from spvtables._ir.fields import field_of

if TYPE_CHECKING:
    from spvtables._ir.declarations import Type
    from spvtables._ir.functions import Block

# A change to one of these changes its function's control flow.
CONTROL = TERMINATORS | MERGES
NAMES = {opcode: row[0][2:] for opcode, row in OPNAMES.items()}

_SET_PREFIXES = {
    "GLSL.std.450": "GLSL",
    "OpenCL.std": "OpenCL",
    "DebugInfo": "Debug",
    "OpenCL.DebugInfo.100": "Debug",
    "NonSemantic.Shader.DebugInfo.*": "Debug",
}


class Extended(NamedTuple):
    """Which extended instruction a node is. `imported` is the node of its OpExtInstImport."""

    imported: Node
    number: int
    set: ExtSet
    name: str

    @classmethod
    def of(cls, imported: Node, number: int) -> Extended:
        ext_set = find_set(import_name := imported.operands[0])
        assert ext_set is not None
        prefix = _SET_PREFIXES.get(ext_set.pattern, import_name)
        row = ext_set.rows.get(number)
        return cls(imported, number, ext_set, f"{prefix}.{row[0] if row else number}")

    def sibling(self, name: str) -> Extended:
        """Another instruction of the same set."""
        number = next(number for number, row in self.set.rows.items() if row[0] == name)
        return Extended.of(self.imported, number)


class Name(NamedTuple):
    """A debug name. `member` is None where it names the node itself."""

    text: str
    member: int | None = None
    position: int = -1


class Place:
    """The marks that hold for an instruction: its OpLine, its DebugLine and its DebugScope.

    Neighbours share one, and it never changes. A place that was read also knows the `marks` that
    led to it from the `previous` one, and the instruction that came `first` after them. With those,
    code that nobody has changed is written back as it was.
    """

    __slots__ = ("debug_line", "first", "line", "marks", "previous", "scope")

    def __init__(
        self, line: Node | None = None, debug_line: Node | None = None, scope: Node | None = None
    ) -> None:
        self.line = line
        self.debug_line = debug_line
        self.scope = scope
        self.previous: Place | None = None
        self.first: Node | None = None
        self.marks: list[Node] = []


NOWHERE = Place()


class Node:
    """One instruction. Two nodes are the same only if they are one object.

    `name` is "IAdd", or for an extended instruction "GLSL.FClamp". `type` is the result type, or
    `NO_TYPE`. `operands` holds nodes, ints and strings; a literal is its raw bits, however wide,
    and an extended instruction has only its arguments. Change them only through the methods.
    `node["pointer"]` gives an operand by the name that its view uses.

    `users` are the nodes that have this one as an operand. Being a result type is no use.
    `id` and `index` say what it was in the module that was lowered: 0 and -1 for a new node.
    `block` is None for what stands in no block.
    """

    __slots__ = (
        *("opcode", "name", "type", "operands", "users", "ext", "id", "index"),
        *("block", "previous", "next", "place", "decorations", "names"),
    )

    def __init__(self, opcode: int, type: Type, operands: Iterable[Any] = ()) -> None:
        self.opcode = opcode
        self.name = NAMES[opcode]
        self.type = type
        self.operands: list[Any] = []
        self.users: dict[Node, None] = {}
        self.ext: Extended | None = None
        self.id = 0
        self.index = -1
        self.block: Block | None = None
        self.previous: Node | None = None
        self.next: Node | None = None
        self.place = NOWHERE
        self.decorations: tuple[Note, ...] = ()
        self.names: tuple[Name, ...] = ()
        if operands:
            self.set_operands(operands)

    def __getitem__(self, field: str) -> Any:
        """A mask is a tuple of its flags and what they bring. What is absent is None."""
        if self.ext:
            # The views count the set and the number as operands.
            return field_of(self.ext.set.table, self.ext.number, field, (0, 0, *self.operands))
        return field_of("Op", self.opcode, field, tuple(self.operands))

    @property
    def inputs(self) -> list[Node]:
        """The operands that are nodes."""
        return [each for each in self.operands if isinstance(each, Node)]

    @property
    def debug_name(self) -> str | None:
        return self.member_name(None)

    def member_name(self, member: int | None) -> str | None:
        return next((name.text for name in self.names if name.member == member), None)

    def decoration(self, kind: int, member: int | None = None) -> Note | None:
        for each in self.decorations:
            if each.kind == kind and each.member == member:
                return each
        return None

    def decoration_value(self, kind: int, member: int | None = None) -> Any:
        """The first parameter of a decoration such as `Binding`, or None."""
        found = self.decoration(kind, member)
        return found.operands[0] if found and found.operands else None

    def set_operands(self, operands: Iterable[Any]) -> None:
        new = list(operands)
        for each in self.operands:
            if isinstance(each, Node):
                each.users.pop(self, None)
        for each in new:
            if isinstance(each, Node):
                each.users[self] = None
        self.operands = new
        if self.opcode in CONTROL and self.block:
            self.block.function.control_changed()

    def set_operand(self, position: int, operand: Any) -> None:
        self.set_operands([*self.operands[:position], operand, *self.operands[position + 1 :]])

    def replace_operand(self, old: Node, new: Node) -> None:
        self.operands = [new if each is old else each for each in self.operands]
        old.users.pop(self, None)
        new.users[self] = None
        if self.opcode in CONTROL and self.block:
            self.block.function.control_changed()

    def become(self, opcode: int, operands: Iterable[Any]) -> None:
        """Turns it into a core instruction of the same type, and keeps its users."""
        self.opcode, self.name, self.ext = opcode, NAMES[opcode], None
        self.set_operands(operands)

    def replace_uses(self, new: Node) -> None:
        for user in list(self.users):
            user.replace_operand(self, new)

    def replace(self, new: Node) -> None:
        """Gives its users `new` in its place, and erases it."""
        self.replace_uses(new)
        self.erase()

    def erase(self) -> None:
        """Takes it out of its block, and out of its operands' users."""
        self.set_operands(())
        if self.block:
            self.block.detach(self)

    def insert_before(self, new: Node) -> Node:
        """Puts `new` before it, at the same place in the source, and returns `new`."""
        assert self.block is not None
        new.place = self.place
        return self.block.insert(new, self)

    def blank_copy(self) -> Self:
        """A new node with the same opcode, type, place, names and decorations, and no operands."""
        twin = type(self)(self.opcode, self.type)
        twin.name, twin.ext, twin.place = self.name, self.ext, self.place
        twin.decorations, twin.names = self.decorations, self.names
        return twin

    def __repr__(self) -> str:
        return f"<{self.name} %{self.id}>" if self.id else f"<{self.name}>"


class Note(Node):
    """A decoration or an execution mode. Its operands are the parameters of its `kind`.

    It does not know what it is about, so copies of a node share it. `member` is None where it is
    about the node itself, and `group` is the OpDecorationGroup through which it came, if any.
    """

    __slots__ = ("group", "kind", "member")

    def __init__(
        self,
        opcode: int,
        type: Type,
        operands: Iterable[Any] = (),
        kind: int = 0,
        member: int | None = None,
    ) -> None:
        super().__init__(opcode, type, operands)
        self.kind = kind
        self.member = member
        self.group: Node | None = None

    def blank_copy(self) -> Self:
        twin = super().blank_copy()
        twin.kind, twin.member = self.kind, self.member
        return twin

    @property
    def meaning(self) -> tuple[Any, ...]:
        """Equal for notes that say the same."""
        return self.kind, self.member, *self.operands
