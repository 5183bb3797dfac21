"""Records as numpy dtypes and as ctypes structures."""

import ctypes
import sys
from functools import cache
from importlib import import_module
from typing import Any

from spvtables._core.errors import brief
from spvtables._reflect.host.errors import LayoutError
from spvtables._reflect.host.identifiers import declared_members, identifier
from spvtables._reflect.host.records import Record, Repeat, Storage

# numpy counts a dtype's bytes in a C int.
_LARGEST_DTYPE = 2**31 - 1
# By `struct` code. ctypes has no 16-bit float, so that is its bits.
_CTYPES: dict[str, Any] = {
    "b": ctypes.c_int8,
    "B": ctypes.c_uint8,
    "h": ctypes.c_int16,
    "H": ctypes.c_uint16,
    "i": ctypes.c_int32,
    "I": ctypes.c_uint32,
    "q": ctypes.c_int64,
    "Q": ctypes.c_uint64,
    "e": ctypes.c_uint16,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
}


def dtype_of(record: Record) -> Any:
    numpy = import_module("numpy")  # It is optional.

    @cache
    def convert(storage: Storage) -> Any:
        _check_size(storage, _LARGEST_DTYPE, "a dtype")
        if isinstance(storage, Record):
            fields = {
                "names": [slot.key for slot in storage.slots],
                "formats": [convert(slot.storage) for slot in storage.slots],
                "offsets": [slot.offset for slot in storage.slots],
            }
            return numpy.dtype({**fields, "itemsize": storage.size})
        if isinstance(storage, Repeat):
            element = convert(storage.element)
            return numpy.dtype((element.base, (storage.count, *element.shape)))
        return numpy.dtype(f"<{storage.code}")

    try:
        return convert(record)
    except LayoutError:
        raise
    except ValueError as error:
        raise LayoutError(f"the block nests too deeply for a dtype: {error}") from None


def _check_size(storage: Storage, limit: int, holder: str) -> None:
    if storage.size > limit:
        raise LayoutError(f"{brief(storage.size)} bytes are too many for {holder}")


def ctype_of(record: Record) -> Any:
    @cache
    def convert(storage: Storage) -> Any:
        _check_size(storage, sys.maxsize, "a structure")
        if isinstance(storage, Record):
            fields = [
                (name, ctypes.c_uint8 * slot if isinstance(slot, int) else convert(slot.storage))
                for name, slot in declared_members(storage)
            ]
            # From Python 3.14 on, `_pack_` needs `_layout_`.
            body = {"_layout_": "ms", "_pack_": 1, "_fields_": fields}
            return type(identifier(storage.name), (ctypes.LittleEndianStructure,), body)
        if isinstance(storage, Repeat):
            return convert(storage.element) * storage.count
        return _CTYPES[storage.code]

    return convert(record)
