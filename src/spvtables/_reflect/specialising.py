"""The specialisation constants of a module, and the values that a caller gives them."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.arithmetic import Scalar
from spvtables._analysis.values.constants import SPECIALISABLE, Constants
from spvtables._binary.tables.known import DECORATION, OP
from spvtables._binary.words.numbers import FLOAT_FORMATS, fits, read_number, word_count
from spvtables._core.errors import EncodeError, UnknownNameError, brief, printable, suggestion

# By specialisation id, or by the constant's name. A union of keys would refuse a dict[int, int].
SpecValues = Mapping[Any, Scalar | Sequence[int]]
# As a constant holds it. An array of data holds a tuple.
SpecValue = Scalar | tuple[int, ...]


class Settable:
    """A constant with a `SpecId`. `number_type` is None for a bool; for data, it is an element's."""

    def __init__(self, snapshot: Snapshot, words: tuple[int, ...], spec_id: int) -> None:
        self.id, self.type_id, self.spec_id = words[2], words[1], spec_id
        self.name = snapshot.annotations.names(self.id).get(None)
        context = snapshot.context(words) if words[0] & 0xFFFF == OP.SpecConstant else None
        self.number_type = context if isinstance(context, tuple) else None
        self.default: SpecValue | None = None
        if words[0] & 0xFFFF == OP.SpecConstantDataKHR:
            self._read_data(snapshot, words[3:])
        elif words[0] & 0xFFFF != OP.SpecConstant:
            self.default = words[0] & 0xFFFF == OP.SpecConstantTrue
        elif self.number_type and 0 < word_count(self.number_type) == len(words) - 3:
            self.default = read_number(words[3:], self.number_type)

    def _read_data(self, snapshot: Snapshot, words: tuple[int, ...]) -> None:
        array = snapshot.types[self.type_id]
        element, size = array.element, array.element.width // 8
        if array.is_array and element.is_int and size:
            self.number_type = ("int" if element.signed else "uint", element.width, None)
            self._length, data = array.count, struct.pack(f"<{len(words)}I", *words)
            starts = range(0, len(data) - size + 1, size)[
                : snapshot.derived(Constants).count(array)
            ]
            self.default = tuple(
                int.from_bytes(data[at : at + size], "little", signed=element.signed)
                for at in starts
            )

    def checked(self, value: Any) -> SpecValue:
        """The value as the constant holds it. Raises `EncodeError` if it cannot."""
        if not isinstance(self.default, tuple):
            return self._checked_number(value)
        items = value.tolist() if hasattr(value, "tolist") else value
        if not isinstance(items, Sequence) or self._length not in (None, len(items)):
            wanted = "integers" if self._length is None else f"{self._length} integers"
            raise EncodeError(f"{self._subject} takes a list of {wanted}, not {brief(value)}")
        return tuple(int(self._checked_number(item)) for item in items)

    @property
    def _subject(self) -> str:
        name = f" ({printable(self.name)})" if self.name else ""
        return f"specialisation constant {self.spec_id}{name}"

    def _checked_number(self, value: Any) -> Scalar:
        number = value.tolist() if hasattr(value, "tolist") else value
        if self.number_type is None:
            if isinstance(number, int) and number in (0, 1):
                return bool(number)
        elif format := FLOAT_FORMATS.get(self.number_type):
            if isinstance(number, (int, float)):
                try:
                    return format.to_float(format.from_float(float(number)))
                except OverflowError:
                    pass
        elif isinstance(number, int) and fits(number, self.number_type):
            return int(number)
        kind = "bool" if self.number_type is None else "{}{}".format(*self.number_type)
        raise EncodeError(f"{self._subject} is of type {kind}, and cannot hold {brief(value)}")


def settables(snapshot: Snapshot) -> list[Settable]:
    """Get them with `snapshot.derived(settables)`."""
    found = (
        Settable(snapshot, words, spec_id)
        for words in snapshot.find(*SPECIALISABLE | {OP.SpecConstantDataKHR})
        if len(words) > 2
        and (spec_id := snapshot.annotations.value(words[2], DECORATION.SpecId)) is not None
    )
    return [each for each in found if each.default is not None]


def by_spec_id(given: SpecValues | None, snapshots: Sequence[Snapshot]) -> dict[int, SpecValue]:
    """Raises `UnknownNameError` for a key that no module has, and `EncodeError` for a bad value."""
    if not given:
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f"expected a dict of values by id or by name, got {brief(given)}")
    constants: dict[int | str | None, list[Settable]] = {}
    for snapshot in snapshots:
        for each in snapshot.derived(settables):
            constants.setdefault(each.spec_id, []).append(each)
            constants.setdefault(each.name, []).append(each)
    values: dict[int, SpecValue] = {}
    keys: dict[int, int | str] = {}
    for key, value in given.items():
        if key is None or key not in constants:
            names = [name for name in constants if isinstance(name, str)]
            hint = printable(suggestion(key, names)) if isinstance(key, str) else ""
            raise UnknownNameError(f"there is no specialisation constant {brief(key)}{hint}")
        for each in constants[key]:
            if (first := keys.setdefault(each.spec_id, key)) != key:
                raise EncodeError(
                    f"{brief(first)} and {brief(key)} are one specialisation constant; give one"
                )
            values.setdefault(each.spec_id, each.checked(value))
    return values
