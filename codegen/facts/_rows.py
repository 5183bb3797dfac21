"""Reads a TOML table of facts about enumerants, and words its rows as Python."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Grammar

_TYPE_WORDS = {str: "text", bool: "true or false", dict: "a table"}


@dataclass
class Row:
    """One line of a table. `arguments` gathers the Python text of each field that it gives."""

    file: str
    name: str
    given: dict[str, Any]
    arguments: dict[str, str] = field(default_factory=dict)

    def fail(self, message: str) -> NoReturn:
        raise CodegenError(f"grammar/{self.file}: {self.name}: {message}")

    def copy(self, *keys: str) -> None:
        self.arguments.update({key: ascii(self.given[key]) for key in keys if key in self.given})

    def call(self, function: str) -> str:
        listed = ", ".join(f"{key}={text}" for key, text in self.arguments.items())
        return f"{function}({listed})"


class FactFiles:
    """`STEM.toml` and each `STEM.*.toml`, with the constants that their rows come to name."""

    def __init__(self, grammar: Grammar, folder: Path, stem: str, sections: list[str]) -> None:
        self._grammar = grammar
        self._stem = stem
        self._sections: dict[str, dict[str, tuple[str, Any]]] = {name: {} for name in sections}
        self._constants: dict[str, int] = {}
        for path in (*folder.glob(f"{stem}.toml"), *sorted(folder.glob(f"{stem}.*.toml"))):
            self._read(path)

    def _read(self, path: Path) -> None:
        try:
            document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise CodegenError(f"grammar/{path.name}: {error}") from error
        for section, lines in document.items():
            if section not in self._sections or not isinstance(lines, dict):
                expected = ", ".join(f"[{name}]" for name in self._sections)
                raise CodegenError(f"grammar/{path.name}: {section} is not one of {expected}")
            for name, value in lines.items():
                if name in self._sections[section]:
                    earlier = self._sections[section][name][0]
                    raise CodegenError(f"grammar/{path.name}: {name} is also in {earlier}")
                self._sections[section][name] = path.name, value

    def rows(self, section: str, fields: Mapping[str, type]) -> Iterator[Row]:
        for name, (file, given) in self._sections[section].items():
            row = Row(file, name, given)
            if not isinstance(given, dict):
                row.fail("expected a table, such as { key = value }")
            for key, value in given.items():
                if key not in fields:
                    row.fail(f"{key} is not one of {', '.join(fields)}")
                if not isinstance(value, fields[key]):
                    row.fail(f"{key} must be {_TYPE_WORDS[fields[key]]}")
            yield row

    def expand(self, text: str, groups: str) -> list[str]:
        """The names in a text, with each group of the section `groups` replaced by its names."""
        names: dict[str, None] = {}
        waiting = text.split()[::-1]
        while waiting:
            name = waiting.pop()
            if name not in names and name in self._sections[groups]:
                waiting += str(self._sections[groups][name][1]).split()[::-1]
            names[name] = None
        return [name for name in names if name not in self._sections[groups]]

    def constant(self, table: str, name: str) -> str | None:
        """The name of a constant for an opcode or enumerant, or None if the grammar lacks it."""
        entry = self._grammar.tables[table].by_name().get(name)
        if entry is None:
            return None
        constant = entry.name if table == "Op" else f"{table}_{entry.name}"
        self._constants[constant] = entry.value
        return constant

    def constants(self, table: str, names: list[str]) -> str:
        found = dict.fromkeys(self.constant(table, name) for name in names)
        listed = [constant for constant in found if constant]
        return f"({listed[0]},)" if len(listed) == 1 else f"({', '.join(listed)})"

    def stages(self, row: Row, text: str) -> str:
        names = self.expand(text, "stage_groups")
        for name in names:
            if name[0].islower():
                row.fail(f"{name} is not in [stage_groups]")
        if "*" in names:
            names = [entry.name for entry in self._grammar.tables["ExecutionModel"].entries]
        return self.constants("ExecutionModel", names)

    def job(self, about: str, imports: list[str], tables: dict[str, dict[str, str]]) -> Job:
        """`tables` maps the head of each dict, such as `X: dict[int, Y]`, to its rows."""
        variables: dict[str, object] = {
            "about": about,
            "imports": imports,
            "constants": dict(sorted(self._constants.items())),
            "tables": tables,
        }
        return f"_generated/{self._stem}.py", "fact_rows", f"{self._stem}*.toml", variables
