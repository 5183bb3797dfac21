"""Reads a TOML table of facts about enumerants, and words its rows as Python."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from codegen.errors import CodegenError
from codegen.facts import Job
from codegen.model import Grammar
from codegen.shapes import AnyKeys, Keys, Shape, read_toml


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

    def __init__(self, grammar: Grammar, folder: Path, stem: str, **sections: Shape) -> None:
        """`sections` gives the shape of a line in each section."""
        self._grammar = grammar
        self._stem = stem
        self._sections: dict[str, dict[str, tuple[str, Any]]] = {name: {} for name in sections}
        self._constants: dict[str, int] = {}
        shape = Keys(optional={name: AnyKeys(line) for name, line in sections.items()})
        for path in (*folder.glob(f"{stem}.toml"), *sorted(folder.glob(f"{stem}.*.toml"))):
            for section, lines in read_toml(path, shape).items():
                known = self._sections[section]
                for name in sorted(lines.keys() & known.keys()):
                    raise CodegenError(f"grammar/{path.name}: {name} is also in {known[name][0]}")
                known.update({name: (path.name, line) for name, line in lines.items()})

    def rows(self, section: str) -> Iterator[Row]:
        return (Row(file, name, line) for name, (file, line) in self._sections[section].items())

    def expand(self, text: str, groups: str) -> list[str]:
        """The names in a text, with each group of the section `groups` replaced by its names."""
        names: dict[str, None] = {}
        waiting = text.split()[::-1]
        while waiting:
            name = waiting.pop()
            if name not in names and name in self._sections[groups]:
                waiting += self._sections[groups][name][1].split()[::-1]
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
