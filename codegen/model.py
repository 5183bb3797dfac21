"""The typed model that every template and report is made from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

Flavour = Literal["instructions", "values", "mask"]
Version = tuple[int, int]

CORE_INSTRUCTIONS = "Op"

# How the runtime reads each operand kind that is not an enum.
PLAIN_ROLES = {
    "IdResultType": "id",
    "IdResult": "id",
    "IdRef": "id",
    "IdScope": "id",
    "IdMemorySemantics": "id",
    "LiteralInteger": "integer",
    "LiteralFloat": "float",
    "LiteralString": "string",
    "LiteralContextDependentNumber": "number",
    "LiteralExtInstInteger": "extended",
    "LiteralSpecConstantOpInteger": "operation",
}
# The (role, kind) of both halves. A literal that leads a pair is a switch case, as wide as the
# selector.
PAIRS = {
    "PairLiteralIntegerIdRef": (("number", "LiteralInteger"), ("id", "IdRef")),
    "PairIdRefLiteralInteger": (("id", "IdRef"), ("integer", "LiteralInteger")),
    "PairIdRefIdRef": (("id", "IdRef"), ("id", "IdRef")),
}


@dataclass(frozen=True)
class Operand:
    """`kind` is a plain kind, a pair, or the key of a table."""

    kind: str
    quantifier: str = ""
    name: str = ""


@dataclass(frozen=True)
class Entry:
    """An instruction, an extended instruction or an enumerant."""

    name: str
    value: int
    operands: tuple[Operand, ...] = ()
    aliases: tuple[str, ...] = ()
    category: str = ""
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    version: Version | None = (1, 0)
    states_version: bool = False
    last_version: Version | None = None
    provisional: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    @property
    def lead(self) -> int:
        """How many words come before the other operands: 1 for a result, 2 with its type."""
        return sum(operand.kind in ("IdResultType", "IdResult") for operand in self.operands)

    @property
    def arguments(self) -> tuple[Operand, ...]:
        return self.operands[self.lead :]

    @property
    def signature(self) -> tuple[str, ...]:
        """The operand list without its prose."""
        return tuple(operand.kind + operand.quantifier for operand in self.operands)


@dataclass(frozen=True)
class Table:
    """One enum. Its key is `Op` or `Decoration` in the core, and `debuginfo.Op` in a set."""

    key: str
    flavour: Flavour
    entries: tuple[Entry, ...]

    @property
    def name(self) -> str:
        return self.key.rpartition(".")[2]

    @property
    def scope(self) -> str:
        """The module of the set that owns the table; empty for the core."""
        return self.key.rpartition(".")[0]

    def by_name(self) -> dict[str, Entry]:
        """Every current spelling. The result is shared, so it must not be changed."""
        return self._by_name

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        return {name: entry for entry in self.entries for name in entry.names}


@dataclass(frozen=True)
class ExtSet:
    """An extended instruction set. `pattern` may end in `*`; `import_name` never does."""

    module: str
    source: str
    pattern: str
    import_name: str


@dataclass(frozen=True)
class Release:
    """An earlier pin, with the names that the next one dropped or gave another meaning."""

    tag: str
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class Grammar:
    """The grammar files, their history, and the better names for fields of views."""

    tag: str
    magic: int
    version: Version
    tables: dict[str, Table]
    sets: tuple[ExtSet, ...]
    generators: dict[int, str]
    history: tuple[Release, ...]
    notices: tuple[str, ...]
    field_names: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def instructions(self) -> Table:
        return self.tables[CORE_INSTRUCTIONS]

    def instruction_tables(self) -> Iterator[Table]:
        """The core's instructions, then those of each set."""
        return (table for table in self.tables.values() if table.flavour == "instructions")

    def scoped(self, scope: str) -> Iterator[Table]:
        return (table for table in self.tables.values() if table.scope == scope)
