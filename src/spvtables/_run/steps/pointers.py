"""Variables, access chains, loads, stores, and questions about pointers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._binary.operands.walker import set_bits
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._ir.declarations import NO_TYPE, Type, Variable
from spvtables._ir.nodes import Node
from spvtables._run.computation import Computation
from spvtables._run.lanes.dtypes import cast, dtype_of, signed
from spvtables._run.lanes.values import Reference, Undefined, Value
from spvtables._run.machine import Machine, Registers, Step
from spvtables._run.memory.buffers import Buffers
from spvtables._run.memory.pointers import Pointer
from spvtables._run.memory.private import PrivateMemory
from spvtables._run.memory.shapes import Shape
from spvtables._run.memory.sites import WITH_PARAMETER, Site
from spvtables._run.steps.registry import runs
from spvtables._run.variables import Starts

_OWN_TO_EACH = STORAGE("Function Private Input Output")


def pointer_in(
    m: Machine, node: Node, operand: Node, pointee: Type = NO_TYPE
) -> Callable[[Registers], Any]:
    """Reads an operand that `node` follows. `pointee` is what an untyped pointer is taken to lead to."""
    type = operand.type
    is_untyped = type.opcode == OP.TypeUntypedPointerKHR and pointee is not NO_TYPE
    if isinstance(operand, Variable) and not is_untyped:
        return lambda r: r[operand]

    def shape() -> Shape:
        shapes = m.packed if type.storage_class in _OWN_TO_EACH else m.laid_out
        return shapes.of(pointee if is_untyped else type.element)

    def read(r: Registers) -> Any:
        pointer = r[operand]
        if pointer.__class__ is Undefined:
            pointer = m.defined(pointer, node, "takes as a pointer")
        if not isinstance(pointer, Reference):
            return m.part(Buffers).at_address(pointer, shape())
        if is_untyped and isinstance(pointer, Pointer) and pointer.shape.type is not pointee:
            pointer = pointer.moved(shape())
            pointer.is_loose = True
        return pointer

    return read


def store(m: Machine, pointer: Pointer, site: Site, value: Value) -> None:
    pointer.memory.store(pointer, site, value)
    if m.on_store:
        m.on_store(pointer, value)


@runs("Variable UntypedVariableKHR")
def variable(node: Node, m: Machine) -> Step:
    assert isinstance(node, Variable)
    region, cells = m.part(Starts)[node]
    is_scratch = _is_scratch(node)

    def step(r: Registers) -> Value:
        start = [r[node.initializer]] if isinstance(node.initializer, Variable) else cells.copy()
        if node not in r:
            return PrivateMemory(m, region, m.frame, start, is_scratch).pointer()
        # Other subgroups are in the middle of this call, and keep their lanes.
        r[node].memory.store(r[node], None, tuple(start))
        return r[node]

    return step


def _is_scratch(variable: Node) -> bool:
    """Whether one block has all its uses, and stores the whole of it first."""
    own = [each for each in variable.users if not each.name.startswith("Debug.")]
    first = min(own, key=lambda each: each.index, default=variable)
    if first.opcode != OP.Store or first.operands[0] is not variable:
        return False
    for user in own:
        if user.block is not first.block or user.opcode == OP.Phi:
            return False
        own += user.users if user.type.is_pointer else ()
    return True


@runs("AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain")
@runs("UntypedAccessChainKHR UntypedInBoundsAccessChainKHR")
@runs("UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR")
def access_chain(node: Node, m: Machine) -> Step:
    operands: list[Any]
    # By the place of their words, after the opcode, the type and the result.
    places, operands = CHAINS[node.opcode], [None] * 3 + node.operands
    pointee, base = operands[places.base_type] or NO_TYPE, operands[places.base]
    element, indices = operands[places.element], operands[places.first_index :]
    stride = m.laid_out.stated(base.type, DECORATION.ArrayStride)
    read = pointer_in(m, node, base, pointee)

    def step(r: Registers) -> Value:
        pointer = read(r)
        if element:
            count = signed(m.defined(r[element], node, "indexes with"))
            pointer = pointer.advanced(pointer.shape, count, stride or pointer.shape.size)
            pointer.is_loose = True
        for each in indices:
            index = r[each]
            if index.__class__ is Undefined:
                index = m.defined(index, node, "indexes with")
            pointer = pointer.child(index, each, node)
        return pointer

    return step


@runs("Load")
def load(node: Node, m: Machine) -> Step:
    pointer, *mask = node.operands
    read, site = pointer_in(m, node, pointer, node.type), Site.through_pointer(m, node, False, mask)
    return lambda r: read(r).load(site)


@runs("Store")
def store_value(node: Node, m: Machine) -> Step:
    pointer, value, *mask = node.operands
    read, site = pointer_in(m, node, pointer, value.type), Site.through_pointer(m, node, True, mask)
    return lambda r: store(m, read(r), site, r[value])


@runs("CopyMemory")
def copy_memory(node: Node, m: Machine) -> Step:
    target, source, *masks = node.operands
    type = source.type.element if target.type.element is NO_TYPE else target.type.element
    second = masks[1 + len(set_bits(masks[0] & WITH_PARAMETER)) :] if masks else []
    reading, writing = Site.through_pointer(m, node, False, second or masks), Site.through_pointer(
        m, node, True, masks
    )
    read, write = pointer_in(m, node, source, type), pointer_in(m, node, target, type)
    return lambda r: store(m, write(r), writing, read(r).load(reading))


@runs("GLSL.Modf GLSL.Frexp")
def split_float(node: Node, m: Machine) -> Step:
    value, pointer = node.operands
    pair = Type(OP.TypeStruct, NO_TYPE, [node.type, pointer.type.element])
    computation = Computation(node, m, f"{node.name}Struct", pair, [value])
    read, site = pointer_in(m, node, pointer), Site.through_pointer(m, node, True, [])

    def step(r: Registers) -> Value:
        result, stored = computation(r[value])
        store(m, read(r), site, stored)
        return result

    return step


@runs("GLSL.InterpolateAtCentroid GLSL.InterpolateAtSample")
def interpolate(node: Node, m: Machine) -> Step:
    """A pixel has one sample, at its centre."""
    site = Site(m, node, False)
    return lambda r: r[node.operands[0]].load(site)


@runs("ArrayLength UntypedArrayLengthKHR")
def array_length(node: Node, m: Machine) -> Step:
    *pointee, block, member = node.operands
    read, dtype = pointer_in(m, node, block, *pointee), dtype_of(node.type)
    return lambda r: np.asarray(read(r).child(member, node, node).length).astype(dtype)[()]


@runs("PtrEqual PtrNotEqual PtrDiff")
def compare(node: Node, m: Machine) -> Step:
    first, second = (pointer_in(m, node, each) for each in node.operands)
    stride = m.laid_out.stated(node.operands[0].type, DECORATION.ArrayStride)

    def step(r: Registers) -> Value:
        a, b = first(r), second(r)
        distance = a.cell - b.cell
        if node.opcode == OP.PtrDiff:
            return cast(distance // (stride or a.shape.size or 1), dtype_of(node.type))
        return distance == 0 if node.opcode == OP.PtrEqual else distance != 0

    return step
