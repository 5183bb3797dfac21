"""The numbers of opcodes and enumerants by name, as plain ints, for code that reads raw words.

They need no enum, and they let code name what an older grammar lacks: such a name gets a negative
number, which no word equals. A test holds every name in the source to the pinned grammar.
"""

from itertools import count

from spvtables._binary.tables.spellings import current_numbers

_absent = count(-1, -1)


class Known:
    """`Known("Dim").Buffer` is that enumerant's number, and `DIM["2D"]` serves other spellings."""

    def __init__(self, table: str) -> None:
        self._table = table
        self._prefix = "Op" if table == "Op" else ""

    def __getattr__(self, name: str) -> int:
        if name.startswith("_"):
            raise AttributeError(name)
        number = current_numbers(self._table).get(self._prefix + name)
        value: int = vars(self).setdefault(name, self._missing() if number is None else number)
        return value

    def __getitem__(self, name: str) -> int:
        value: int = getattr(self, name)
        return value

    def __call__(self, names: str) -> frozenset[int]:
        """The numbers of the names in a text, as in `OP("Load Store")`."""
        return frozenset(self[name] for name in names.split())

    def _missing(self) -> int:
        return next(_absent)


class KnownBits(Known):
    """The same for a mask, where a name that the grammar lacks is no bit at all."""

    def _missing(self) -> int:
        return 0


OP = Known("Op")
ADDRESSING = Known("AddressingModel")
BUILT_IN = Known("BuiltIn")
CAPABILITY = Known("Capability")
DECORATION = Known("Decoration")
DIM = Known("Dim")
MEMORY_MODEL = Known("MemoryModel")
MODE = Known("ExecutionMode")
SCOPE = Known("Scope")
STAGE = Known("ExecutionModel")
STORAGE = Known("StorageClass")
