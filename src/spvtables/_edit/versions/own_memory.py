"""From SPIR-V 1.5, Vulkan allows no offsets or strides in a function's or a module's own memory."""

from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._edit.versions.writing import before, everything_in, undecorate
from spvtables._ir.declarations import NO_TYPE, Constant, Type, Variable
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program, make

_OWN = STORAGE("Function Private")
_LAYOUT = DECORATION("Block BufferBlock Offset ArrayStride MatrixStride RowMajor ColMajor")


def drop_layouts(program: Program) -> None:
    """Such memory gets a twin of its type without them, and values are copied between the two."""
    types = [node for node in program.globals if isinstance(node, Type)]
    twins = _Twins(program, types)
    changed = set()
    # Such memory may hold a pointer into a workgroup's, whose stride means nothing without this.
    if CAPABILITY.WorkgroupMemoryExplicitLayoutKHR not in program.capabilities:
        for pointer in [each for each in types if each.storage_class == STORAGE.Workgroup]:
            undecorate(pointer, DECORATION.ArrayStride)
    for pointer in [each for each in types if each.storage_class in _OWN]:
        undecorate(pointer, DECORATION.ArrayStride)
        if (plain := twins.type(pointer.element)) is not pointer.element:
            pointer.set_operand(1, plain)
            changed.add(pointer)
    for node in [node for node in everything_in(program) if node.type in changed]:
        if isinstance(node, Variable) and node.initializer:
            node.set_operand(1, twins.constant(node.initializer))
        for user in list(node.users):
            _convert(program, user)


def _convert(program: Program, access: Node) -> None:
    if access.opcode == OP.CopyMemory:
        target, source = access.operands[:2]
        if target.type.element is not source.type.element:
            split_copy(program, access)
    if access.opcode == OP.Load and (held := access["pointer"].type.element) is not access.type:
        access.become(OP.CopyLogical, [before(program, access, OP.Load, held, *access.operands)])
    elif access.opcode == OP.Store:
        held, value = access["pointer"].type.element, access["object"]
        if held is not value.type:
            access.set_operand(1, before(program, access, OP.CopyLogical, held, value))


def split_copy(program: Program, copy: Node) -> None:
    """Turns an OpCopyMemory into a load and a store."""
    target, source = copy.operands[:2]
    writing = copy["memory_access"] or ()
    reading = copy.operands[2 + len(writing) :] or writing
    value = before(program, copy, OP.Load, source.type.element, source, *reading)
    copy.become(OP.Store, [target, value, *writing])


class _Twins:
    """A twin is made when it is first asked for, together with those of its parts."""

    def __init__(self, program: Program, types: list[Type]) -> None:
        self._program = program
        self._laid_out: set[Node] = set()
        self._made: dict[Node, Node] = {}
        for type in [each for each in types if each.is_struct or each.is_array]:
            is_decorated = any(note.kind in _LAYOUT for note in type.decorations)
            if is_decorated or not self._laid_out.isdisjoint(type.inputs):
                self._laid_out.add(type)

    def type(self, type: Type) -> Type:
        found = self.constant(type)
        assert isinstance(found, Type)
        return found

    def constant(self, root: Node) -> Node:
        waiting = [root] if self._lacks_one(root) else []
        while waiting:
            node = waiting[-1]
            if parts := list(filter(self._lacks_one, (node.type, *node.inputs))):
                waiting += parts
            elif waiting.pop() not in self._made:
                self._made[node] = self._twin_of(node)
        return self._made.get(root, root)

    def _lacks_one(self, node: Node) -> bool:
        is_value = isinstance(node, Constant) or node.opcode == OP.Undef
        return (node.type if is_value else node) in self._laid_out and node not in self._made

    def _twin_of(self, node: Node) -> Node:
        type = NO_TYPE if node.type is NO_TYPE else self.type(node.type)
        twin = make(node.opcode, type, [self._made.get(each, each) for each in node.operands])
        twin.names, twin.decorations = node.names, node.decorations
        undecorate(twin, *_LAYOUT)
        self._program.globals.append(twin)
        return twin
