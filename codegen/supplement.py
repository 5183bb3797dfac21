"""Reads `grammar/supplement.toml`: the facts that upstream's JSON leaves out."""

import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from codegen.errors import CodegenError
from codegen.model import Entry, Table

SUPPLEMENT_FILE = "supplement.toml"


@dataclass(frozen=True)
class FloatEncoding:
    name: str
    width: int
    exponent_bits: int | None = None
    infinity: bool = True


@dataclass(frozen=True)
class Supplement:
    imports: dict[str, str]
    sets: dict[str, list[str]]
    float_encodings: dict[str, FloatEncoding]
    roles: dict[str, list[str]]
    sections: dict[str, list[str]]
    built_in_names: dict[str, str]
    misspelt_keys: dict[str, dict[str, dict[str, str]]]


def read_supplement(folder: Path) -> Supplement:
    try:
        document = tomllib.loads((folder / SUPPLEMENT_FILE).read_text(encoding="utf-8-sig"))
        encodings = {
            name: FloatEncoding(**layout)
            for name, layout in document.pop("float_encodings").items()
        }
        supplement = Supplement(float_encodings=encodings, **{"misspelt_keys": {}, **document})
    except (ValueError, TypeError, KeyError) as error:
        raise CodegenError(f"grammar/{SUPPLEMENT_FILE}: {error}") from error
    for stem, name in supplement.imports.items():
        if not (isinstance(name, str) and name):
            raise CodegenError(
                f"grammar/{SUPPLEMENT_FILE}: the import name of {stem!r} must be text; "
                "a key with dots needs quotes"
            )
    return supplement


def select(table: Table, patterns: list[str]) -> list[Entry]:
    """The entries that a role's patterns pick. The last pattern that matches decides."""

    def is_selected(entry: Entry) -> bool:
        for pattern in reversed(patterns):
            if any(fnmatchcase(name, pattern.removeprefix("-")) for name in entry.names):
                return not pattern.startswith("-")
        return False

    return [entry for entry in table.entries if is_selected(entry)]
