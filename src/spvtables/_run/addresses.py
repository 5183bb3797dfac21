"""The addresses that buffers have in a run."""

from zlib import crc32

from spvtables._core.errors import brief

# An address is a buffer's number above an offset of this many bits.
OFFSET_BITS = 32


def buffer_address(key: str | tuple[int, int]) -> int:
    """The address that a buffer has in every run, for a shader that follows buffer references.

    Args:
        key: The key under which `run` is given the buffer. One that the shader reaches only by
            its address takes any name that no resource has.

    >>> buffer_address("nodes") == buffer_address("nodes") != buffer_address((0, 1))
    True
    """
    if isinstance(key, tuple) and len(key) > 1:
        text = "".join(f"\0{int(each)}" for each in key)
    elif isinstance(key, str):
        text = key
    else:
        raise TypeError(f"expected a name or (set, binding), got {brief(key)}")
    # Below 2 ** 63, so that it also fits numpy's default integer.
    return (crc32(text.encode("utf-8", "surrogatepass")) >> 1 | 1) << OFFSET_BITS
