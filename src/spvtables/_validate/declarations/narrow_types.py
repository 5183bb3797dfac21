"""Numbers of 8 and 16 bits in a shader that has declared only their storage.

Without Int8, Int16 or Float16 such a number can be loaded, stored, copied and widened, and nothing
else. Whatever else is done with one is reported as a need for that capability.
"""

from collections.abc import Callable
from typing import NamedTuple

from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, DECORATION, OP, STORAGE
from spvtables._generated.groups import CONSTANTS
from spvtables._generated.roles import VARIABLES
from spvtables._generated.storage_classes import STORAGE_OF_8_BITS, STORAGE_OF_16_BITS
from spvtables._validate.declarations.variables import CLASS, held_by
from spvtables._validate.faults import class_name
from spvtables._validate.registry import checks_module
from spvtables._validate.type_kinds import reaches
from spvtables._validate.validation import Validation

_MAY_USE = OP("Store CopyObject FConvert UConvert SConvert Decorate DecorateId")
_MAY_NOT_MAKE = CONSTANTS | OP(
    "Undef PoisonKHR ConvertFToU ConvertFToS ConvertSToF ConvertUToF CompositeConstruct "
    "CompositeConstructReplicateEXT CompositeInsert VectorInsertDynamic VectorShuffle CopyLogical"
)

_MOST_INDIRECTIONS = 16


class _Narrow(NamedTuple):
    """`capability` lifts every limit, and `storage` says what each storage class needs instead."""

    noun: str
    test: Callable[[TypeInfo], bool]
    capability: int
    storage: dict[int | None, tuple[int, ...]]


_KINDS = (
    _Narrow(
        "8-bit integers",
        lambda type: type.is_int and type.width == 8,
        CAPABILITY.Int8,
        STORAGE_OF_8_BITS,
    ),
    _Narrow(
        "16-bit integers",
        lambda type: type.is_int and type.width == 16,
        CAPABILITY.Int16,
        STORAGE_OF_16_BITS,
    ),
    _Narrow(
        "16-bit floats",
        lambda type: type.is_float and type.width == 16 and type.encoding is None,
        CAPABILITY.Float16,
        STORAGE_OF_16_BITS,
    ),
)


@checks_module
def _narrow_numbers(v: Validation) -> None:
    if not v.has(CAPABILITY.Shader):
        return
    scalars = [v.types[words[1]] for words in v.find(OP.TypeInt, OP.TypeFloat) if words[2] < 32]
    for kind in _KINDS if scalars else ():
        if not v.can_skip(kind.capability) and any(map(kind.test, scalars)):
            _Limits(v, kind).check()


class _Limits:
    def __init__(self, v: Validation, kind: _Narrow) -> None:
        self._v, self._kind = v, kind

    def check(self) -> None:
        v = self._v
        for words in v.find(*VARIABLES):
            self._check_variable(words)
        for words in v.find(OP.CopyMemory, OP.CopyMemorySized):
            if any(self._is_in(v.type_of(pointer).element) for pointer in words[1:3]):
                self._refuse(words, "copying memory that holds")
        for words in v.find(OP.Bitcast):
            if self._is_in(v.types[words[1]]) or self._is_in(v.type_of(words[3])):
                self._refuse(words, "OpBitcast of")
        values = set()
        for anatomy, indices in v.snapshot.alike.items():
            for index in indices if anatomy.has_type and anatomy.opcode != OP.Function else ():
                words = v.snapshot.words[index]
                if self._is_value(words):
                    values.add(words[2])
        for _, index in v.snapshot.uses_of(values):
            words = v.snapshot.words[index]
            if words[0] & 0xFFFF not in _MAY_USE:
                self._refuse(words, f"{v.subject(words)} on")

    def _is_in(self, type: TypeInfo) -> bool:
        return reaches(self._v, type, self._kind.test)

    def _refuse(self, words: Words, doing: str) -> None:
        subject = f"{doing} {self._kind.noun}"
        self._v.require(subject, capabilities=(self._kind.capability,), on=words)

    def _is_value(self, words: Words) -> bool:
        """Whether the result holds a narrow number. If so, this checks how it was made."""
        type, opcode = self._v.types[words[1]], words[0] & 0xFFFF
        if type.is_pointer or not self._is_in(type):
            return False
        if opcode in _MAY_NOT_MAKE:
            self._refuse(words, f"{self._v.subject(words)} of")
        elif opcode == OP.Load and not type.scalar.is_scalar:
            self._refuse(words, "loading a whole struct or array of")
        return True

    def _check_variable(self, words: Words) -> None:
        v, held, storage_class = self._v, held_by(self._v, words), words[CLASS]
        if not self._is_in(held):
            return
        # What counts for a variable that holds a pointer is the memory that this points into.
        for _ in range(_MOST_INDIRECTIONS):
            if not held.is_pointer:
                break
            held, storage_class = held.element, held.storage_class or 0
        is_early_buffer = storage_class == STORAGE.Uniform and v.annotations.has(
            held.without_arrays.id, DECORATION.BufferBlock
        )
        for_storage = self._kind.storage.get(
            STORAGE.StorageBuffer if is_early_buffer else storage_class, ()
        )
        subject = f"keeping {self._kind.noun} in {class_name(storage_class)}"
        v.require(subject, capabilities=(*for_storage, self._kind.capability), on=words)
