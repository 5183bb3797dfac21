"""A whole module as objects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from spvtables._binary.header import Header
from spvtables._binary.tables.known import OP
from spvtables._binary.words.numbers import join_words, split_words, word_count
from spvtables._generated.roles import BODY_STARTS, DECORATIONS, TYPES, VARIABLES
from spvtables._ir.declarations import NO_TYPE, Constant, Type, Variable
from spvtables._ir.functions import Block, Function
from spvtables._ir.nodes import NAMES, Extended, Node, Note

MODES = OP("ExecutionMode ExecutionModeId")
GROUP_STATEMENTS = OP("GroupDecorate GroupMemberDecorate")
CONSTANTS = frozenset(
    opcode for opcode, name in NAMES.items() if name.startswith(("Constant", "SpecConstant"))
)


class EntryPoint(Node):
    """An OpEntryPoint. As for any node, `name` is the instruction's; `title` is such as "main"."""

    __slots__ = ()

    @property
    def stage(self) -> int:
        return int(self.operands[0])

    @property
    def function(self) -> Function:
        found: Function = self.operands[1]
        return found

    @property
    def title(self) -> str:
        return str(self.operands[2])

    @property
    def interface(self) -> list[Variable]:
        return self.operands[3:]

    @interface.setter
    def interface(self, variables: Iterable[Variable]) -> None:
        self.set_operands([*self.operands[:3], *variables])

    @property
    def modes(self) -> list[Note]:
        return self.function.modes

    def mode(self, kind: int) -> Note | None:
        return next((each for each in self.modes if each.kind == kind), None)


CLASSES: dict[int, type[Node]] = {
    **dict.fromkeys(TYPES, Type),
    **dict.fromkeys(CONSTANTS, Constant),
    **dict.fromkeys(VARIABLES, Variable),
    **dict.fromkeys(BODY_STARTS, Function),
    **dict.fromkeys(DECORATIONS - GROUP_STATEMENTS | MODES, Note),
    OP.Label: Block,
    OP.EntryPoint: EntryPoint,
}


def make(opcode: int, type: Type = NO_TYPE, operands: Iterable[Any] = ()) -> Node:
    """A new node of the right class, which stands nowhere yet."""
    node = CLASSES.get(opcode, Node)(opcode, type)
    node.set_operands(operands)
    return node


def make_extended(ext: Extended, type: Type, operands: Iterable[Any]) -> Node:
    node = Node(OP.ExtInst, type, operands)
    node.ext, node.name = ext, ext.name
    return node


def decorate(node: Node, kind: int, *parameters: int, member: int | None = None) -> None:
    """Adds a decoration whose parameters are numbers."""
    opcode = OP.Decorate if member is None else OP.MemberDecorate
    node.decorations += (Note(opcode, NO_TYPE, parameters, kind, member),)


class Program:
    """Its lists may be changed freely. Call `forget_declarations` after taking from `globals`.

    `globals` holds the types, constants, global variables and global debug information, in any
    order that keeps each OpTypeForwardPointer before the types that need it. `preamble` holds the
    rest that comes before them: strings, sources, OpModuleProcessed and the like. `groups` holds
    the decoration groups and the statements that apply them. Their decorations also hang on their
    targets, so emptying it loses nothing.
    """

    def __init__(self, header: Header) -> None:
        self.header = header
        self.capabilities: list[int] = []
        self.extensions: list[str] = []
        self.imports: list[Node] = []
        self.addressing_model = self.memory_model = 0
        self.entry_points: list[EntryPoint] = []
        self.preamble: list[Node] = []
        self.groups: list[Node] = []
        self.globals: list[Node] = []
        self.functions: list[Function] = []
        self._declared: dict[tuple[Any, ...], Node] | None = None

    @property
    def variables(self) -> list[Variable]:
        return [node for node in self.globals if isinstance(node, Variable)]

    def declare(self, opcode: int, type: Type, operands: Iterable[Any] = ()) -> Node:
        """The undecorated type, constant or OpUndef with these operands, which it adds if need be."""
        if self._declared is None:
            self._declared = {
                (node.opcode, node.type, *node.operands): node
                for node in reversed(self.globals)
                if not node.decorations
            }
        key = (opcode, type, *operands)
        found = self._declared.get(key)
        if found is None or found.decorations or (found.type, *found.operands) != key[1:]:
            found = self._declared[key] = make(opcode, type, key[2:])
            self.globals.append(found)
        return found

    def forget_declarations(self) -> None:
        self._declared = None

    def type(self, opcode: int, *operands: Any) -> Type:
        found = self.declare(opcode, NO_TYPE, operands)
        assert isinstance(found, Type)
        return found

    def pointer(self, storage_class: int, pointee: Type) -> Type:
        return self.type(OP.TypePointer, storage_class, pointee)

    def scalar(self, type: Type, bits: int) -> Node:
        """The constant with these bits. An integer may also be given as a negative number."""
        if type.is_bool:
            return self.declare(OP.ConstantTrue if bits else OP.ConstantFalse, type)
        width = type.width
        bits &= (1 << width) - 1
        if type.signed:
            bits -= bits >> width - 1 << width
        words = split_words(bits, word_count(type.number_type))
        return self.declare(OP.Constant, type, [join_words(words)])

    def undefined(self, type: Type) -> Node:
        return self.declare(OP.Undef, type)

    def extended(self, import_name: str, number: int) -> Extended:
        """Imports the set if need be."""
        imported = next((each for each in self.imports if each.operands[0] == import_name), None)
        if imported is None:
            self.imports.append(imported := make(OP.ExtInstImport, NO_TYPE, [import_name]))
        return Extended.of(imported, number)
