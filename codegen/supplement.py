"""Reads `grammar/supplement.toml`: the facts that upstream's JSON leaves out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from codegen.errors import CodegenError
from codegen.model import Entry, Table
from codegen.shapes import AnyKeys, Keys, read_toml

SUPPLEMENT_FILE = "supplement.toml"

_PATTERNS = AnyKeys([str])
_ENCODING = Keys(
    {"name": str, "width": int},
    {"exponent_bits": int, "fraction_bits": int, "infinity": bool, "nan": bool},
)
_SHAPE = Keys(
    {
        "imports": AnyKeys(str),
        "sets": _PATTERNS,
        "float_encodings": AnyKeys(_ENCODING),
        "roles": _PATTERNS,
        "sections": _PATTERNS,
        "built_in_names": AnyKeys(str),
    },
    {"misspelt_keys": AnyKeys(AnyKeys(AnyKeys(str)))},
)
# Every value of an encoding must also be a double.
_MOST_EXPONENT_BITS = 10
_MOST_FRACTION_BITS = 52


@dataclass(frozen=True)
class FloatEncoding:
    name: str
    width: int
    exponent_bits: int = 0
    fraction_bits: int = 0
    infinity: bool = True
    nan: bool = True

    @property
    def layout(self) -> tuple[int, int, bool, bool] | None:
        if not (self.exponent_bits or self.fraction_bits):
            return None
        return self.exponent_bits, self.fraction_bits, self.infinity, self.nan

    @property
    def is_possible(self) -> bool:
        return (
            0 <= self.exponent_bits <= min(self.width, _MOST_EXPONENT_BITS)
            and 0 <= self.fraction_bits < self.width
            and not (self.exponent_bits and self.fraction_bits)
            and not (self.layout and self.width - self.exponent_bits > _MOST_FRACTION_BITS)
        )


@dataclass(frozen=True)
class Supplement:
    imports: dict[str, str]
    sets: dict[str, list[str]]
    float_encodings: dict[str, FloatEncoding]
    roles: dict[str, list[str]]
    sections: dict[str, list[str]]
    built_in_names: dict[str, str]
    misspelt_keys: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)


def read_supplement(folder: Path) -> Supplement:
    document = read_toml(folder / SUPPLEMENT_FILE, _SHAPE)
    layouts = document.pop("float_encodings")
    encodings = {name: FloatEncoding(**layout) for name, layout in layouts.items()}
    supplement = Supplement(float_encodings=encodings, **document)
    if mistake := next(_mistakes(supplement), None):
        raise CodegenError(f"grammar/{SUPPLEMENT_FILE}: {mistake}")
    return supplement


def _mistakes(supplement: Supplement) -> Iterator[str]:
    for stem, name in supplement.imports.items():
        if not name:
            yield f"imports.{stem!r} must not be empty"
    for name, encoding in supplement.float_encodings.items():
        if not encoding.is_possible:
            yield f"float_encodings.{name}: its bits do not fit its width, or do not fit a double"
    # These keys become the names of constants.
    for table, keys in (("roles", supplement.roles), ("sets", supplement.sets)):
        for key in keys:
            if not (key.isascii() and key.isidentifier()):
                yield f"{table}.{key!r} must be a name of letters, digits and underscores"


def select(table: Table, patterns: list[str]) -> list[Entry]:
    """The entries that a role's patterns pick. The last pattern that matches decides."""

    def is_selected(entry: Entry) -> bool:
        for pattern in reversed(patterns):
            if any(fnmatchcase(name, pattern.removeprefix("-")) for name in entry.names):
                return not pattern.startswith("-")
        return False

    return [entry for entry in table.entries if is_selected(entry)]
