"""Looks at all the code that an entry point reaches, before any of it runs."""

from __future__ import annotations

from spvtables._analysis.control.graphs import components, is_cycle
from spvtables._binary.blocks import MERGES
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_LAYOUT_DEPTH, MAX_RUN_MEMORY
from spvtables._ir.declarations import Type, Variable
from spvtables._ir.functions import Function
from spvtables._ir.nodes import Node
from spvtables._run.code import ENDS, is_remark
from spvtables._run.machine import Machine
from spvtables._run.steps.registry import preparers

_STORAGE = STORAGE(
    "Function Private Workgroup Input Output Uniform StorageBuffer PushConstant UniformConstant"
)
_FLOW = (ENDS | MERGES | OP("Phi")) - OP("IgnoreIntersectionKHR TerminateRayKHR EmitMeshTasksEXT")
_OTHER_TYPES = OP("TypeVoid TypeFunction TypeImage TypeSampler TypeSampledImage Nop")
_MOST_NAMED = 8
# A batch of this many lanes keeps its arrays in the cache, and pays little for Python.
_LANES = 1 << 15
# Where invocations may wait for each other, every round of waiting costs all lanes.
_LANES_THAT_WAIT = 1 << 10


class Survey:
    """Raises `SpirvError` for what cannot be run.

    `variables` are the globals that the code mentions.
    """

    def __init__(self, m: Machine) -> None:
        self._m = m
        self.functions: list[Function] = [m.entry.function]
        self._nodes: list[Node] = []
        calls: dict[int, list[int]] = {m.entry.function.id: []}
        for function in self.functions:
            self._nodes += (own := function.instructions)
            for callee in (each.operands[0] for each in own if each.opcode == OP.FunctionCall):
                calls[function.id].append(callee.id)
                if callee.id not in calls:
                    calls[callee.id] = []
                    self.functions.append(callee)
        if len(calls) + len(calls[m.entry.function.id]) > 1 and any(
            is_cycle(calls, each) for each in components(calls)
        ):
            raise SpirvError("cannot run a function that calls itself, which Vulkan forbids")
        self._nodes = [each for each in self._nodes if not (each.ext and is_remark(each))]
        used = {
            x for node in self._nodes for x in node.operands if isinstance(x, Node) and not x.block
        }
        used |= {
            each.initializer for each in used if isinstance(each, Variable) and each.initializer
        }
        self.variables = [each for each in m.program.variables if each in used]
        self._types = {each.type for each in (*self._nodes, *used)}
        self._scalars = _scalar_counts(m)
        self._refuse_the_unknown()
        m.polls = any(each.name.startswith("Atomic") and each.users for each in self._nodes)

    def _refuse_the_unknown(self) -> None:
        known = preparers()
        unknown = [
            each.name if each.ext else f"Op{each.name}"
            for each in self._nodes
            if each.name not in known and each.opcode not in _FLOW
        ]
        types = (each.element if each.is_pointer else each for each in self._types)
        unknown += sorted(
            f"Op{x.without_arrays.name}" for x in types if self._scalars.get(x, 0) is None
        )
        unknown += [
            f"the storage class {name_of('StorageClass', each.storage_class)}"
            for each in self.variables
            if each.storage_class not in _STORAGE
        ]
        unknown += [
            f"the imported function {x.debug_name or x.id}" for x in self.functions if not x.blocks
        ]
        if names := list(dict.fromkeys(unknown)):
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            raise SpirvError(f"cannot run {printable(', '.join(names[:_MOST_NAMED]))}{more}")

    def lanes_in_batch(self) -> int:
        """Whole workgroups. Raises `SpirvError` if one alone needs too much memory."""
        size, own, shared = self._m.group_size, 0, 0
        for node in (*self._nodes, *self.variables):
            if not isinstance(node, Variable):
                is_large = node.type.is_array or node.type.is_struct
                own += is_large * (self._scalars.get(node.type) or 0)
            elif node.storage_class == STORAGE.Workgroup:
                shared += self._m.laid_out.of(node.data_type).size * self._m.cell_bytes
            elif node.storage_class in _STORAGE - STORAGE("Uniform StorageBuffer PushConstant"):
                own += self._scalars.get(node.data_type) or 0
        # A scalar is a Python object until the lanes differ, so few lanes save nothing.
        largest = max((self._scalars.get(each) or 0 for each in self._types), default=0)
        needed = shared + 4 * max(own * max(size, 32), largest * 32)
        if needed > MAX_RUN_MEMORY:
            raise SpirvError(
                f"cannot run a shader whose variables take {needed:,} bytes for one workgroup; "
                f"the limit is {MAX_RUN_MEMORY:,}"
            )
        may_wait = self._m.polls and any(each.opcode == OP.LoopMerge for each in self._nodes)
        cost = 16 * shared + size * 8 * (own + len(self._nodes) // 4) + 1
        return size * max(
            min((_LANES_THAT_WAIT if may_wait else _LANES) // size, MAX_RUN_MEMORY // cost), 1
        )


def _scalar_counts(m: Machine) -> dict[Type, int | None]:
    """How many scalars a value of each type has, or None if no lane can hold one."""
    counts: dict[Type, int | None] = {}
    depths: dict[Type, int] = {}
    for type in (each for each in m.program.globals if isinstance(each, Type)):
        is_listed = type.is_array or type.is_vector or type.is_matrix
        parts = type.members if type.is_struct else (type.element,) * is_listed
        depths[type] = 1 + max((depths.get(each, 0) for each in parts), default=0)
        if depths[type] > MAX_LAYOUT_DEPTH:
            raise SpirvError(f"cannot run types that nest more than {MAX_LAYOUT_DEPTH} deep")
        sizes = [counts.get(each, 1) for each in parts]
        if None in sizes or type.width > 64:
            counts[type] = None
        elif is_listed or type.is_struct:
            repeats = m.length_of(type) if is_listed and type.opcode != OP.TypeRuntimeArray else 1
            counts[type] = repeats * max(sum(filter(None, sizes)), 1)
        else:
            counts[type] = (
                1 if type.is_scalar or type.is_pointer or type.opcode in _OTHER_TYPES else None
            )
    return counts
