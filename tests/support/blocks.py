"""Fills a reflected block with numbers, by its own reading of offsets and strides."""

import ctypes
import itertools
import struct

_BITS_OF_ONE = {"BFloat16KHR": 0x3F80, "Float8E4M3EXT": 0x38, "Float8E5M2EXT": 0x3C}


def code_of(type):
    if type.kind == "float" and type.encoding is None:
        return {16: "e", 32: "f", 64: "d"}[type.width]
    code = {1: "b", 2: "h", 4: "i", 8: "q"}[type.size]
    return code if type.signed else code.upper()


def filled(type, length=1):
    """A value for `pack`, and its numbers as sorted (offset, `struct` code, number) triples."""
    numbers, counter = [], itertools.cycle(range(1, 120))

    def fill(type, offset, member, step=None):
        if type.kind == "struct" and (type.name or "").startswith(("_Array_", "_MatrixStorage_")):
            held = fill(type.members[0].type, offset, type.members[0])
            return (
                [list(row) for row in zip(*held, strict=True)] if "_ColMajor" in type.name else held
            )
        if type.kind == "struct":
            return {each.key: fill(each.type, offset + each.offset, each) for each in type.members}
        if type.kind in ("array", "runtime_array"):
            starts = (offset + n * type.stride for n in range(type.count or length))
            return [fill(type.element, start, member) for start in starts]
        if type.kind == "matrix":
            steps = (member.matrix_stride, type.element.element.size)
            across, down = reversed(steps) if member.row_major else steps
            return [
                fill(type.element, offset + n * across, member, down) for n in range(type.count)
            ]
        if type.kind == "vector":
            step = step or type.element.size
            return [fill(type.element, offset + n * step, member) for n in range(type.count)]
        if type.encoding is not None:
            numbers.append((offset, code_of(type), _BITS_OF_ONE[type.encoding.name]))
            return 1.0
        number = next(counter) * (-1 if type.signed else 1) + 0.5 * (type.kind == "float")
        number = number if type.kind == "float" else int(number)
        numbers.append((offset, code_of(type), number))
        return number

    return fill(type, 0, None), sorted(numbers)


def bytes_of(numbers, size):
    data = bytearray(size)
    for offset, code, number in numbers:
        struct.pack_into(f"<{code}", data, offset, number)
    return bytes(data)


def with_halves_as_bits(numbers):
    """The numbers as C and ctypes hold them."""
    return [
        struct.unpack("<H", struct.pack("<e", number))[0] if code == "e" else number
        for _, code, number in numbers
    ]


def ctypes_leaves(value, path=""):
    """(C expression, number) for each number in a ctypes value, in the order of their offsets."""
    if isinstance(value, ctypes.Structure):
        for name, type in value._fields_:
            if not (name.startswith("_pad") and type._type_ is ctypes.c_uint8):
                yield from ctypes_leaves(getattr(value, name), f"{path}.{name}")
    elif isinstance(value, ctypes.Array):
        for index, item in enumerate(value):
            yield from ctypes_leaves(item, f"{path}[{index}]")
    else:
        yield path, value


def numpy_numbers(value):
    if value.dtype.names is None:
        return value.ravel().tolist()
    if value.shape:
        return [number for item in value for number in numpy_numbers(item)]
    return [number for name in value.dtype.names for number in numpy_numbers(value[name])]


def assert_python_forms_agree(host, length):
    """`pack`, `pack_into`, `unpack`, the ctypes structure and the dtype, against `filled`."""
    import numpy

    value, numbers = filled(host.type, length)
    length *= host.stride is not None
    expected = bytes_of(numbers, host.size_for(length))
    assert host.pack(value) == expected
    assert host.unpack(expected) == value
    host.pack_into(buffer := bytearray(len(expected)), value)
    assert buffer == expected

    ctype, dtype = host.ctype_for(length), host.dtype_for(length)
    assert ctypes.sizeof(ctype) == dtype.itemsize == len(expected)
    leaves = ctypes_leaves(ctype.from_buffer_copy(expected))
    assert [number for _, number in leaves] == with_halves_as_bits(numbers)
    if expected:
        found = numpy_numbers(numpy.frombuffer(expected, dtype)[0])
        assert found == [number for _, _, number in numbers]
