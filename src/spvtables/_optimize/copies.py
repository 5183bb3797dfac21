"""Reads a uniform or a constant itself, where a local variable is only a copy of it.

What `variables.py` leaves is indexed by a value, and copying all of it for that is dear.
"""

from spvtables._binary.tables.known import OP, STORAGE
from spvtables._ir.declarations import Constant, Type, Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._optimize.context import Context
from spvtables._optimize.effects import is_undecorated
from spvtables._optimize.pointers import (
    Path,
    accesses_of,
    indices_of,
    is_never_written,
    is_plain_access,
    path_of,
    root_of,
)
from spvtables._optimize.variables import local_variables

_UNIFORMS = STORAGE("Uniform PushConstant")


def read_through_copies(function: Function, context: Context) -> bool:
    changed = False
    for variable in local_variables(function):
        uses = None if variable.initializer else accesses_of(variable, context)
        stores = [use for use in uses or () if use.opcode == OP.Store]
        if not uses or not stores:
            continue
        pointer, value = stores[0].operands[:2]
        if len(stores) == 1 and pointer is variable and isinstance(value, Constant):
            variable.set_operands([STORAGE.Function, value])
            stores[0].erase()
            changed = True
        elif original := _original(stores, context):
            loads = [use for use in uses if use.opcode == OP.Load]
            changed |= _redirect(loads, variable, *original, context)
    return changed


def _original(stores: list[Node], context: Context) -> tuple[Variable, Path] | None:
    """The part of a uniform from which each store takes what stands at its own indices."""
    waiting = [(store.operands[1], path_of(store.operands[0])) for store in stores]
    found = set()
    while waiting:
        value, path = waiting.pop()
        if value.opcode == OP.CompositeConstruct and (value.type.is_array or value.type.is_struct):
            waiting += [(part, (*path, index)) for index, part in enumerate(value.operands)]
            continue
        source = _source_of(value, context)
        if source is None or None in path:
            return None
        root, whole = source
        start = len(whole) - len(path)
        found.add((root, whole[:start]))
        if start < 0 or whole[start:] != path or len(found) > 1:
            return None
    return found.pop() if found else None


def _source_of(value: Node, context: Context) -> tuple[Variable, Path] | None:
    inner: list[int] = []
    while value.opcode in (OP.CompositeExtract, OP.CopyLogical):
        inner[:0] = value.operands[1:]
        value = value.operands[0]
    if value.opcode != OP.Load or not is_undecorated(value) or not is_plain_access(value, context):
        return None
    root, outer = root_of(value.operands[0]), path_of(value.operands[0])
    fixed = [index for index in outer if index is not None]
    if isinstance(root, Variable) and root.storage_class in _UNIFORMS and len(fixed) == len(outer):
        return (root, (*fixed, *inner)) if is_never_written(root, context) else None
    return None


def _redirect(
    loads: list[Node], variable: Variable, root: Variable, base: Path, context: Context
) -> bool:
    whole = root.data_type
    for index in base:
        whole = whole.part(index)
    # To index an array of buffers by a value is another matter than to index a copy of it.
    if whole.is_array and not base:
        return False
    if not loads or not all(_fits(load, variable.data_type, whole) for load in loads):
        return False
    program = context.program
    prefix = [program.scalar(program.type(OP.TypeInt, 32, 0), index) for index in base]
    for load in loads:
        type = program.pointer(root.storage_class, load.type)
        chain = Node(OP.AccessChain, type, [root, *prefix, *indices_of(load.operands[0])])
        load.set_operands([load.insert_before(chain)])
    return True


def _fits(load: Node, copy: Type, original: Type) -> bool:
    """Whether the load's indices mean the same in both types, which may differ in layout."""
    for index in path_of(load.operands[0]):
        if copy.opcode != original.opcode or copy.count != original.count or not copy.count:
            return False
        copy, original = copy.part(index or 0), original.part(index or 0)
    return copy is original
