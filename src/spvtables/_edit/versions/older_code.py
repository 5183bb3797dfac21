"""Spells the instructions of a later version of SPIR-V with those of an earlier one."""

from collections.abc import Iterator

from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, OP, Known
from spvtables._core.errors import EditError
from spvtables._edit.versions.own_memory import split_copy
from spvtables._edit.versions.writing import before, code_of, part_count, turn_into
from spvtables._ir.declarations import Constant, Type
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program

_IMAGE_OPERANDS = Known("ImageOperands")
_EXTENSIONS = {_IMAGE_OPERANDS.SignExtend: "SignExtend", _IMAGE_OPERANDS.ZeroExtend: "ZeroExtend"}
_ADDRESS_WIDTHS = {ADDRESSING.Physical32: 32, ADDRESSING.Physical64: 64}
_COMPARISONS = {OP.PtrEqual: OP.IEqual, OP.PtrNotEqual: OP.INotEqual}


def kills(program: Program) -> None:
    if "SPV_KHR_terminate_invocation" not in program.extensions:
        for node in code_of(program, OP.TerminateInvocation):
            node.become(OP.Kill, ())


def shuffles(program: Program) -> None:
    """A broadcast once needed a constant index, and a shuffle never did."""
    for node in code_of(program, OP.GroupNonUniformBroadcast):
        if not isinstance(node.operands[2], Constant):
            node.become(OP.GroupNonUniformShuffle, node.operands)


def copies_by_parts(program: Program) -> None:
    for copy in code_of(program, OP.CopyMemory):
        if len(copy.operands) > 2 + len(copy["memory_access"] or ()):
            split_copy(program, copy)
    waiting = code_of(program, OP.CopyLogical)
    while waiting:
        copy, parts = waiting.pop(), []
        whole = copy.operands[0]
        for index in range(part_count(copy.type, "OpCopyLogical")):
            part = before(program, copy, OP.CompositeExtract, whole.type.part(index), whole, index)
            if part.type is not copy.type.part(index):
                part = before(program, copy, OP.CopyLogical, copy.type.part(index), part)
                waiting.append(part)
            parts.append(part)
        copy.become(OP.CompositeConstruct, parts)


def selections_by_parts(program: Program) -> None:
    """OpSelect once took only scalars, pointers, and vectors with a condition for each part."""
    waiting = [*code_of(program, OP.Select), *_operations(program, OP.Select)]
    while waiting:
        node = waiting.pop()
        type, (condition, *choices) = node.type, node.operands[-3:]
        if type.is_vector and not condition.type.is_vector:
            count = part_count(type, "OpSelect")
            truths = program.type(OP.TypeVector, condition.type, count)
            spread = before(program, node, OP.CompositeConstruct, truths, *[condition] * count)
            turn_into(program, node, OP.Select, spread, *choices)
        elif type.is_struct or type.is_array or type.is_matrix:
            parts = []
            for index in range(part_count(type, "OpSelect")):
                own = type.part(index)
                pair = [before(program, node, OP.CompositeExtract, own, e, index) for e in choices]
                parts.append(before(program, node, OP.Select, own, condition, *pair))
            turn_into(program, node, OP.CompositeConstruct, *parts)
            waiting += parts


def signed_conversions(program: Program) -> None:
    """A shader's constants once had no UConvert. SConvert and a mask give the same."""
    for node in _operations(program, OP.UConvert):
        value, type = node.operands[1], node.type
        if CAPABILITY.Kernel in program.capabilities:
            return
        if value.type.width > type.width:
            turn_into(program, node, OP.SConvert, value)
            continue
        mask = program.scalar(type.scalar, (1 << value.type.width) - 1)
        if type.is_vector:
            mask = program.declare(OP.ConstantComposite, type, [mask] * (type.count or 0))
        turn_into(
            program, node, OP.BitwiseAnd, before(program, node, OP.SConvert, type, value), mask
        )


def _operations(program: Program, opcode: int) -> list[Node]:
    return [n for n in program.globals if n.opcode == OP.SpecConstantOp and n.operands[0] == opcode]


def compared_addresses(program: Program) -> None:
    """Only a kernel's pointers are numbers."""
    width = _ADDRESS_WIDTHS.get(program.addressing_model)
    for node in code_of(program, *_COMPARISONS) if width else ():
        address = program.type(OP.TypeInt, width, 0)
        numbers = [before(program, node, OP.ConvertPtrToU, address, each) for each in node.operands]
        node.become(_COMPARISONS[node.opcode], numbers)


def older_loop_hints(program: Program) -> None:
    known = descriptors_of("LoopControl")
    for merge in code_of(program, OP.LoopMerge):
        flags, *parameters = merge["loop_control"]
        kept = []
        for bit in set_bits(flags):
            info, count = known[bit], len(known[bit].parameters)
            own, parameters = parameters[:count], parameters[count:]
            if info.version and info.version > program.header.version:
                flags &= ~bit
            else:
                kept += own
        merge.set_operands([*merge.operands[:2], flags, *kept])


def no_cache_hints(program: Program) -> None:
    for node, flags in _image_accesses(program):
        _set_image_operands(node, flags & ~_IMAGE_OPERANDS.Nontemporal)


def extensions_by_type(program: Program) -> None:
    """The image's own type once said whether its texels are signed."""
    for node, flags in _image_accesses(program):
        image: Type = node.operands[0].type
        texel = (image if image.is_image else image.element).element
        for bit in [bit for bit in _EXTENSIONS if flags & bit]:
            if not texel.is_int or texel.signed != (bit == _IMAGE_OPERANDS.SignExtend):
                raise EditError(
                    f"Op{node.name} has {_EXTENSIONS[bit]}, which the type of its image does not imply"
                )
            _set_image_operands(node, flags & ~bit)


def _image_accesses(program: Program) -> Iterator[tuple[Node, int]]:
    opcodes = descriptors_of("Op")
    for function in program.functions:
        for node in function.instructions:
            has_them = any(each.kind == "ImageOperands" for each in opcodes[node.opcode].operands)
            if has_them and (stated := node["image_operands"]):
                yield node, stated[0]


def _set_image_operands(node: Node, flags: int) -> None:
    """The flags that go have no parameters."""
    old, *parameters = node["image_operands"]
    if flags != old:
        mask = [flags, *parameters] if flags else []
        node.set_operands([*node.operands[: -1 - len(parameters)], *mask])
