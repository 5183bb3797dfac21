"""Whether the offsets and strides in a buffer follow Vulkan's rules."""

from collections.abc import Iterator
from itertools import chain
from math import gcd

from spvtables._analysis.types import block_layout as rules
from spvtables._analysis.types.block_layout import (
    VEC4_BYTES,
    BlockLayout,
    Extent,
    MatrixOrder,
    Packing,
)
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._validate.interface._laid_out import (
    LaidOut,
    addressed_types,
    block_variables,
    untyped_views,
)
from spvtables._validate.interface._wording import standalone, target_name
from spvtables._validate.interface.explicit_layout import MISSING
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

_FLAGS = (
    " A uniform buffer follows std140 and any other buffer std430, unless "
    "--uniform-buffer-standard-layout or --scalar-block-layout says that the device allows more."
)
ALIGNMENT = Rule(
    "layout-alignment",
    "Each offset and stride is a multiple of its type's alignment. From Vulkan 1.1 a vector need "
    "only be aligned like its components, if it then crosses no 16-byte line." + _FLAGS,
)
OVERLAP = Rule(
    "layout-overlap",
    "No member begins before the one ahead of it ends, or in the padding after a struct or an "
    "array. An array's stride is at least the size of its element, and a runtime array comes last."
    + _FLAGS,
)

# A struct or array, its place within 16 bytes, its matrices' order, and where to show a fault.
_Part = tuple[TypeInfo, int, MatrixOrder, TypeInfo]


@checks_module
def _block_layouts(v: Validation) -> None:
    if v.options.skip_block_layout:
        return
    sources = [addressed_types(v)]
    if v.is_vulkan:
        sources += [block_variables(v), (view for _, view in untyped_views(v))]
    by_packing: dict[Packing, list[LaidOut]] = {}
    for laid_out in chain.from_iterable(sources):
        by_packing.setdefault(_packing_of(v, laid_out), []).append(laid_out)
    for packing, found in by_packing.items():
        faults = _Checker(v, packing, BlockLayout).faults_in([each.type for each in found])
        # What spirv-val lets pass is only a warning.
        enforced = [each.type for each in found if each.is_enforced]
        errors = _Checker(v, packing, _LenientLayout).faults_in(enforced) if faults else {}
        for id, fault in (faults | errors).items():
            say = v.report if id in errors else v.warn
            say(
                fault.rule,
                fault.message,
                on=fault.on,
                at=fault.at,
                vuid=fault.vuid,
                related=fault.related,
            )


def _packing_of(v: Validation, laid_out: LaidOut) -> Packing:
    options = v.options
    in_workgroup = laid_out.storage == STORAGE.Workgroup
    if options.workgroup_scalar_block_layout if in_workgroup else options.scalar_block_layout:
        return rules.SCALAR
    if laid_out.is_uniform and not options.uniform_buffer_standard_layout:
        return rules.RELAXED_STD140 if options.relax_block_layout else rules.STD140
    return rules.RELAXED_STD430 if options.relax_block_layout else rules.STD430


class _LenientLayout(BlockLayout):
    """Sizes as spirv-val has them, which are never larger than the true ones.

    A struct ends with the member that is declared last, and a matrix there counts for nothing.
    A member may lie in the padding of a matrix.
    """

    def free_after(self, type: TypeInfo, extent: Extent, offset: int) -> int:
        return offset + extent.size if type.is_matrix else super().free_after(type, extent, offset)

    def _struct(self, struct: TypeInfo) -> Extent:
        extent = super()._struct(struct)
        if not struct.members:
            return extent
        offset = self._annotations.value(struct.id, DECORATION.Offset, len(struct.members) - 1)
        last = self._known(struct.members[-1], MatrixOrder(stride=0))
        return extent._replace(size=(offset or 0) + last.size)


class _Checker:
    """Checks each type once for each place within 16 bytes at which it may begin."""

    def __init__(self, v: Validation, packing: Packing, sizes: type[BlockLayout]) -> None:
        self._v = v
        self._packing = packing
        widths = v.find(OP.SamplerImageAddressingModeNV)
        handle_size = widths[0][1] // 8 if widths and v.has(CAPABILITY.BindlessTextureNV) else 0
        self._layout = sizes(v.annotations, packing, handle_size=handle_size)
        self._seen: set[tuple[int, int, bool]] = set()
        self._waiting: list[_Part] = []

    def faults_in(self, types: list[TypeInfo]) -> dict[int, Broken]:
        """The first fault of each struct and array in the types, by its id."""
        faults: dict[int, Broken] = {}
        for outermost in types:
            self._add(outermost, 0, rules.BY_COLUMN, outermost)
        for type, place, order, owner in self._parts():
            try:
                if type.is_struct:
                    self._check_struct(type, place)
                else:
                    self._check_array(type, place, order, owner)
            except Broken as fault:
                fault.on = type.words if type.is_struct else owner.words
                faults.setdefault(type.id, fault)
        return faults

    def _parts(self) -> Iterator[_Part]:
        """Arrays of matrices come last, and the widest stride first, since it decides for all."""
        of_matrices: list[_Part] = []
        while self._waiting:
            part = self._waiting.pop()
            if part[0].without_arrays.is_matrix:
                of_matrices.append(part)
            elif self._is_new(part):
                yield part
        self._waiting = sorted(of_matrices, key=lambda part: part[2].stride or 0)
        while self._waiting:
            if self._is_new(part := self._waiting.pop()):
                yield part

    def _is_new(self, part: _Part) -> bool:
        type, place, order, _ = part
        key = (type.id, place, order.row_major)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _add(self, type: TypeInfo, place: int, order: MatrixOrder, owner: TypeInfo) -> None:
        place = place % VEC4_BYTES if self._packing.relaxed else 0
        if type.is_struct or type.is_array:
            self._waiting.append((type, place, order, owner))

    def _check_struct(self, struct: TypeInfo, place: int) -> None:
        layout = self._layout
        free, previous = 0, 0
        for offset, member in self._members_by_offset(struct):
            type = struct.members[member]
            order = self._order_of(struct, member)
            extent = layout.extent(type, order)
            alignment = layout.member_alignment(type, order)
            if offset % alignment:
                fault = f"but {self._packing.name} aligns it to {alignment} bytes"
                raise self._broken(ALIGNMENT, struct, member, offset, fault)
            if offset < free:
                fault = f"but member {previous} and its padding take the bytes up to {free - 1}"
                raise self._broken(OVERLAP, struct, member, offset, fault)
            is_relaxed = self._packing.relaxed and type.is_vector
            if is_relaxed and rules.straddles(place + offset, extent.size):
                fault = f"so it crosses a 16-byte line, which {self._packing.name} forbids"
                raise self._broken(ALIGNMENT, struct, member, offset, fault)
            matrix = type.without_arrays
            if matrix.is_matrix and (order.stride or 0) % (each := layout.alignment(matrix, order)):
                fault = (
                    f"with a MatrixStride of {order.stride}, "
                    f"but {self._packing.name} needs a multiple of {each}"
                )
                raise self._broken(ALIGNMENT, struct, member, offset, fault)
            self._add(type, place + offset, order, struct)
            free, previous = layout.free_after(type, extent, offset), member

    def _order_of(self, struct: TypeInfo, member: int) -> MatrixOrder:
        if not struct.members[member].without_arrays.is_matrix:
            return rules.BY_COLUMN
        order = self._layout.order_of(struct, member)
        return order._replace(stride=order.stride or 0)

    def _members_by_offset(self, struct: TypeInfo) -> list[tuple[int, int]]:
        v, found = self._v, []
        for member in range(len(struct.members)):
            offset = v.annotations.value(struct.id, DECORATION.Offset, member)
            if offset is not None:
                found.append((offset, member))
            elif not v.annotations.has(struct.id, DECORATION.OffsetIdEXT, member):
                name = target_name(v, struct.id, member)
                raise Broken(MISSING, f"{name} is in a buffer, but has no Offset")
        found.sort()
        for offset, member in found[:-1]:
            if struct.members[member].opcode == OP.TypeRuntimeArray:
                fault = f"but a runtime array must come after member {found[-1][1]}"
                finding = self._broken(OVERLAP, struct, member, offset, fault)
                finding.vuid = standalone(v, "OpTypeRuntimeArray-04680")
                raise finding
        return found

    def _broken(self, rule: Rule, struct: TypeInfo, member: int, offset: int, fault: str) -> Broken:
        v = self._v
        message = (
            f"{target_name(v, struct.id, member)} is {v.describe(struct.members[member])} "
            f"at offset {offset}, {fault}"
        )
        return Broken(rule, message, at=2 + member)

    def _check_array(
        self, array: TypeInfo, place: int, order: MatrixOrder, owner: TypeInfo
    ) -> None:
        v, related = self._v, (array.id,)
        stride = v.annotations.value(array.id, DECORATION.ArrayStride)
        alignment = self._layout.alignment(array, order)
        size = self._layout.size(array.element, order)
        is_empty = not size and (array.element.is_array or array.element.is_struct)
        if stride is None and is_empty and isinstance(self._layout, _LenientLayout):
            self._add(array.element, place, order, owner)
            return
        if stride is None:
            message = f"{v.name(array.id)} is in a buffer, but has no ArrayStride"
            raise Broken(MISSING, message, related=related)
        if stride % alignment:
            rule, fault = ALIGNMENT, f"{self._packing.name} needs a multiple of {alignment}"
        elif stride < size or not stride:
            rule, fault = OVERLAP, f"each element takes {size or 'some'} bytes"
        else:
            places = min(array.count or 1, VEC4_BYTES // gcd(stride, VEC4_BYTES))
            for number in range(places):
                self._add(array.element, place + number * stride, order, owner)
            return
        message = f"{v.name(array.id)} has an ArrayStride of {stride}, but {fault}"
        raise Broken(rule, message, related=related)
