"""Describes a module's global variables, each according to its storage class."""

from typing import Any

from spvtables._analysis.interface.locations import Locations
from spvtables._analysis.interface.variable_access import READ, WRITE, Access
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.constants import Constants
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import DECORATION, OP, STORAGE
from spvtables._core.ids import Id
from spvtables._reflect.decorations import DecorationsById, enumerant
from spvtables._reflect.descriptor_types import WRITABLE, descriptor_type
from spvtables._reflect.interface import PushConstant, Resource, Variable
from spvtables._reflect.stage_variables import StageVariable, one_vertex
from spvtables._reflect.type_table import TypeTable
from spvtables._reflect.types import Placement, Type, placed
from spvtables._reflect.usage import Users
from spvtables._reflect.vulkan import DescriptorType


class Variables:
    def __init__(self, snapshot: Snapshot, constants: Constants) -> None:
        self._snapshot = snapshot
        self.decorations = DecorationsById(snapshot.annotations)
        self.table = TypeTable(snapshot, constants, self.decorations)
        self.locations = Locations(snapshot.types, snapshot.annotations, length_of=constants.count)
        self._counted: set[int] = set()
        self._declared: dict[int, tuple[bool, bool]] = {}
        self._starts: dict[int, int] = {}
        self._stage_variables: dict[tuple[int, bool], StageVariable] = {}

    def type_of(self, id: int) -> Type:
        """The type of what a variable holds."""
        words = self._snapshot.definitions[id]
        if words[0] & 0xFFFF != OP.Variable and len(words) > 4:
            return self.table.type(words[4])  # An untyped variable names it itself.
        pointer = self._snapshot.types[words[1]]
        return self.table.type(pointer.element_id or words[1])

    def kind_of(self, id: int, storage_class: int) -> DescriptorType | None:
        stated = self.decorations.own(id)
        if stated.value(DECORATION.Binding) is None:
            return None
        type = self.table.without_arrays(self.type_of(id)).type
        snapshot = self._snapshot
        return descriptor_type(snapshot.annotations, id, storage_class, snapshot.types[type.id])

    def resource(self, id: int, kind: DescriptorType, users: Users, access: Access) -> Resource:
        stated = self.decorations.own(id)
        type, count, count_id = self.table.without_arrays(self.type_of(id))
        read_only, write_only = self._declared_on_members(type)
        counter = stated.value(DECORATION.CounterBuffer)
        return Resource(
            Id(id),
            self._name(id, type),
            stated.value(DECORATION.DescriptorSet) or 0,
            stated[DECORATION.Binding][0],
            kind,
            self.as_block(type, self._snapshot.definitions[id][3]),
            count,
            count_id,
            read_only=read_only or kind not in WRITABLE or DECORATION.NonWritable in stated,
            entry_points=users.names,
            stages=users.stages,
            reads=bool(access.effects(id) & READ),
            writes=bool(access.effects(id) & WRITE),
            write_only=write_only or DECORATION.NonReadable in stated,
            used_paths=access.paths(id),
            input_attachment_index=stated.value(DECORATION.InputAttachmentIndex),
            counter=None if counter is None else Id(counter),
            user_type=stated.text(DECORATION.UserTypeGOOGLE),
            offset=stated.value(DECORATION.Offset),
        )

    def as_block(self, type: Type, storage_class: int | None) -> Type:
        """A buffer's type knows that it is one."""
        if storage_class not in (STORAGE.Uniform, STORAGE.StorageBuffer):
            return type
        is_storage = (
            storage_class != STORAGE.Uniform
            or DECORATION.BufferBlock in self.decorations.own(type.id)
        )
        return placed(type, Placement("storage buffer" if is_storage else "uniform buffer"))

    def push_constant(self, id: int, users: Users, access: Access) -> PushConstant:
        type = self.type_of(id)
        if type.id not in self._starts:
            offsets = (member["offset"] or 0 for member in type._row.members)
            self._starts[type.id] = min(offsets, default=0)
        stated, start = self.decorations.own(id), self._starts[type.id]
        base = stated.value(DECORATION.MemberOffsetNV) or 0
        return PushConstant(
            Id(id),
            self._name(id, type),
            placed(type, Placement("push constants", base)),
            base + start,
            None if type.size is None else type.size - start,
            *users,
            access.paths(id),
            stated.value(DECORATION.BankNV) or 0,
        )

    def variable(self, id: int, storage_class: int, users: Users) -> Variable:
        type = self.type_of(id)
        return Variable(
            Id(id),
            self._name(id, self.table.without_arrays(type).type),
            enumerant("StorageClass", storage_class),
            self.as_block(type, storage_class),
            self.decorations.own(id).value(DECORATION.Location),
            self._size_of(type, storage_class),
            *users,
        )

    def stage_variable(self, id: int, stage: int | None) -> StageVariable:
        arrayed = self._snapshot.types.of_value(id).element.is_array and self.locations.is_arrayed(
            id, stage
        )
        if (id, arrayed) not in self._stage_variables:
            type, stated = self.type_of(id), self.decorations.own(id)
            fields: dict[str, Any] = {"component": None, **stated.qualifiers()}
            # Compilers put a block's qualifiers on each of its members.
            members = self.table.without_arrays(type).type._row.members
            for qualifier in ("patch", "per_primitive"):
                if members and all(member.get(qualifier) for member in members):
                    fields[qualifier] = True
            self._stage_variables[id, arrayed] = StageVariable(
                Id(id),
                self._name(id, self.table.without_arrays(type).type),
                type,
                stated.value(DECORATION.Location),
                built_in=stated.built_in(),
                index=stated.value(DECORATION.Index),
                arrayed=arrayed,
                **fields,
            )
            self._count_locations(one_vertex(self._stage_variables[id, arrayed]))
        return self._stage_variables[id, arrayed]

    def workgroup_memory(self, ids: tuple[int, ...]) -> int | None:
        types = self._snapshot.types
        return self.table.layout.workgroup_memory(types[self.type_of(id).id] for id in ids)

    def _size_of(self, type: Type, storage_class: int) -> int | None:
        if type.size is not None and storage_class != STORAGE.Workgroup:
            return type.size
        return self.table.layout.variable_size(self._snapshot.types[type.id])

    def _count_locations(self, type: Type) -> None:
        """Only the types of inputs and outputs need their count."""
        if type.id not in self._counted and (info := self._snapshot.types[type.id]).id:
            self._counted.add(type.id)
            for each in filter(lambda part: part.id, (info, *info.members * info.is_struct)):
                self.table.type(each.id)._row.locations = self.locations.count(each)

    def _name(self, id: int, type: Type) -> str | None:
        return self._snapshot.annotations.names(id).get(None) or type.name

    def _declared_on_members(self, type: Type) -> tuple[bool, bool]:
        """Whether every member is read-only, and whether every one is write-only."""
        if type.id not in self._declared:
            members = type._row.members
            self._declared[type.id] = (
                bool(members) and all(member["read_only"] for member in members),
                bool(members) and all("write_only" in member for member in members),
            )
        return self._declared[type.id]


def is_private(words: Words) -> bool:
    """Whether a global variable is of no concern to the host, as a table of constants is not."""
    has_initializer = len(words) > 4 + (words[0] & 0xFFFF != OP.Variable)
    if words[3] == STORAGE.UniformConstant:
        return has_initializer
    return words[3] in (STORAGE.Private, STORAGE.Function)
