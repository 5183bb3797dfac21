"""The five words at the start of a module."""

from __future__ import annotations

from spvtables._binary.words.framing import version_of, version_word
from spvtables._core.errors import EncodeError, brief
from spvtables._core.limits import MAX_WORD
from spvtables._core.pickling import public
from spvtables._generated.release import MAGIC

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from spvtables._binary.words.framing import ByteOrder


@public
class Header:
    """A module's header and byte order. It is immutable.

    Args:
        version: The SPIR-V version, as (major, minor).
        generator: The word that names the tool which made the module.
        bound: A number above every id.
        schema: A reserved word.
        byte_order: "little" or "big".

    Raises:
        EncodeError: A value does not fit its word.

    >>> Header(version=(1, 3)).replace(bound=10)
    Header(version=(1, 3), generator=0x00000000, bound=10, schema=0, byte_order='little')
    """

    __slots__ = ("_byte_order", "_words")
    _byte_order: ByteOrder
    _words: tuple[int, ...]

    def __init__(
        self,
        *,
        version: tuple[int, int] = (1, 0),
        generator: int = 0,
        bound: int = 1,
        schema: int = 0,
        byte_order: ByteOrder = "little",
    ) -> None:
        if len(version) != 2 or not all(isinstance(n, int) and 0 <= n <= 0xFF for n in version):
            raise EncodeError("the version must be (major, minor), each from 0 to 255")
        for name, value in (("generator", generator), ("bound", bound), ("schema", schema)):
            if not (isinstance(value, int) and 0 <= value <= MAX_WORD):
                raise EncodeError(f"the {name} must be an unsigned 32-bit integer: {brief(value)}")
        if byte_order not in ("little", "big"):
            raise EncodeError(f"the byte order must be 'little' or 'big', not {brief(byte_order)}")
        self._words = (MAGIC, version_word(version), int(generator), int(bound), int(schema))
        self._byte_order = byte_order

    @property
    def version(self) -> tuple[int, int]:
        """The SPIR-V version, as (major, minor)."""
        return version_of(self._words[1])

    @property
    def generator(self) -> int:
        """The registered number of a tool in the high 16 bits, and its own version in the low."""
        return self._words[2]

    @property
    def bound(self) -> int:
        """A number above every id."""
        return self._words[3]

    @property
    def schema(self) -> int:
        """A reserved word, normally 0."""
        return self._words[4]

    @property
    def byte_order(self) -> ByteOrder:
        """How the module's words are stored: "little" or "big"."""
        return self._byte_order

    @property
    def words(self) -> tuple[int, ...]:
        """All five words, the magic number first."""
        return self._words

    def replace(
        self,
        *,
        version: tuple[int, int] | None = None,
        generator: int | None = None,
        bound: int | None = None,
        schema: int | None = None,
        byte_order: ByteOrder | None = None,
    ) -> Header:
        """A copy with the given fields changed. It takes and raises what `Header` does."""
        new = Header(
            version=self.version if version is None else version,
            generator=self.generator if generator is None else generator,
            bound=self.bound if bound is None else bound,
            schema=self.schema if schema is None else schema,
            byte_order=self.byte_order if byte_order is None else byte_order,
        )
        if version is None:
            # The version word has two reserved bytes, which `version` does not show.
            new._words = self._words[:2] + new._words[2:]
        return new

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Header):
            return NotImplemented
        return (self._words, self._byte_order) == (other._words, other._byte_order)

    def __hash__(self) -> int:
        return hash((self._words, self._byte_order))

    def __reduce__(self) -> tuple[object, ...]:
        return Header, (), (self._words, self._byte_order)

    def __setstate__(self, state: tuple[tuple[int, ...], ByteOrder]) -> None:
        self._words, self._byte_order = state

    def __repr__(self) -> str:
        return (
            f"Header(version={self.version}, generator={self.generator:#010x}, "
            f"bound={self.bound}, schema={self.schema}, byte_order={self.byte_order!r})"
        )


def header_from_words(words: Sequence[int], byte_order: ByteOrder) -> Header:
    header = object.__new__(Header)
    header._words = tuple(words)
    header._byte_order = byte_order
    return header
