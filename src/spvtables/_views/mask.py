"""A mask together with the operands that its bits bring."""

from __future__ import annotations

from spvtables._binary.operands.fitting import parameters_end
from spvtables._binary.operands.typed_operands import table_of
from spvtables._binary.operands.walker import set_bits
from spvtables._core.errors import EncodeError, brief
from spvtables._core.slot import Slot
from spvtables._generated.masks import MASKS

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from enum import IntFlag
    from typing import Any, Generic, TypeVar

    Flags = TypeVar("Flags", bound=IntFlag)
else:
    # Importing typing would cost more than all else that a first view needs.
    Flags = "Flags"

    class Generic:
        __slots__ = ()

        def __class_getitem__(cls, flags):
            return type(list[int])(cls, flags)


class Mask(Generic[Flags]):
    """The `flags` of a mask such as `ImageOperands`, with the `parameters` that follow it.

    The parameters stand in the order of their bits, lowest first. A mask is immutable. Against a
    plain flag or number it compares by its flags alone.

    >>> from spvtables import Id, ImageOperands
    >>> mask = Mask(ImageOperands.ConstOffset, Id(9)).with_(ImageOperands.Bias, Id(4))
    >>> mask.parameters, mask[ImageOperands.ConstOffset], ImageOperands.Lod in mask
    ((Id(4), Id(9)), (Id(9),), False)

    Args:
        flags: A member of a mask's `IntFlag`, or several joined by `|`.
        parameters: What the bits bring. Their types are checked when an instruction is made.

    Raises:
        EncodeError: A bit is unknown, or the number of parameters is wrong.
        TypeError: `flags` is a plain number, or is not of a mask.
    """

    __module__ = "spvtables.ops"
    __slots__ = ("_by_bit", "_flags")
    __match_args__ = ("flags", "parameters")

    def __init__(self, flags: Flags, *parameters: object) -> None:
        table = table_of(flags)
        if table is None or table not in MASKS:
            raise TypeError(f"expected flags such as ImageOperands.Bias, not {brief(flags)}")
        self._flags = flags
        self._by_bit: dict[int, tuple[Any, ...]] = {}
        rest = parameters
        for bit in set_bits(int(flags)):
            if bit not in MASKS[table]:
                raise EncodeError(f"{table} has no bit {bit:#x}")
            name, slots = MASKS[table][bit]
            if len(rest) < (needed := sum(not slot.quantifier for slot in slots)):
                raise EncodeError(f"{table}.{name} takes {_count(needed)}, not {len(rest)}")
            length = parameters_end(Slot("mask", table, "", ""), (bit, *rest), 0) - 1
            self._by_bit[bit], rest = rest[:length], rest[length:]
        if rest:
            needed = len(parameters) - len(rest)
            raise EncodeError(f"{flags!r} takes {_count(needed)}, not {len(parameters)}")

    @property
    def flags(self) -> Flags:
        """The bits, as the kind's `IntFlag`."""
        return self._flags

    @property
    def parameters(self) -> tuple[Any, ...]:
        """The parameters of all the bits, in binary order."""
        return _joined(self._by_bit)

    def get(self, bit: Flags) -> tuple[Any, ...] | None:
        """The parameters of `bit`, or None if it is not set."""
        return self._by_bit.get(self._checked(bit))

    def items(self) -> list[tuple[Flags, tuple[Any, ...]]]:
        """Each bit that is set, with its parameters."""
        return [(bit, self._by_bit[bit]) for bit in self]

    def with_(self, bit: Flags, *parameters: object) -> Mask[Flags]:
        """A copy that has `bit`, with these parameters in place of any that it had."""
        added = Mask(type(self._flags)(self._checked(bit)), *parameters)
        return self._with_bits({**self._by_bit, **added._by_bit})

    def without(self, bit: Flags) -> Mask[Flags]:
        """A copy that lacks `bit` and its parameters. The bit need not be set."""
        unwanted = self._checked(bit)
        kept = {each: values for each, values in self._by_bit.items() if not each & unwanted}
        return self._with_bits(kept)

    def _with_bits(self, by_bit: dict[int, tuple[Any, ...]]) -> Mask[Flags]:
        return Mask(type(self._flags)(sum(by_bit)), *_joined(by_bit))

    def _checked(self, bits: int) -> int:
        # Members of different enums compare equal, so the number alone would find the wrong bit.
        kind = type(self._flags)
        if type(bits) not in (kind, int):
            raise TypeError(f"expected a bit of {kind.__name__}, not {brief(bits)}")
        return int(bits)

    def __getitem__(self, bit: Flags) -> tuple[Any, ...]:
        """The parameters of `bit`. Raises `KeyError` if it is not set."""
        if (parameters := self.get(bit)) is None:
            raise KeyError(bit)
        return parameters

    def __contains__(self, bits: Flags) -> bool:
        return not self._checked(bits) & ~int(self._flags)

    def __iter__(self) -> Iterator[Flags]:
        return map(type(self._flags), self._by_bit)

    def __len__(self) -> int:
        return len(self._by_bit)

    def __and__(self, bits: Flags) -> Flags:
        return self._flags & self._checked(bits)

    def __int__(self) -> int:
        return int(self._flags)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Mask):
            return type(self._flags) is type(other._flags) and self._by_bit == other._by_bit
        return self._flags == other if isinstance(other, int) else NotImplemented

    def __hash__(self) -> int:
        return hash(int(self._flags))

    def __reduce__(self) -> tuple[object, ...]:
        return Mask, (self._flags, *self.parameters)

    def __repr__(self) -> str:
        return f"Mask({', '.join(map(repr, (self._flags, *self.parameters)))})"


def _joined(by_bit: dict[int, tuple[Any, ...]]) -> tuple[Any, ...]:
    return tuple(value for bit in sorted(by_bit) for value in by_bit[bit])


def _count(parameters: int) -> str:
    return f"{parameters} parameter{'' if parameters == 1 else 's'}"
