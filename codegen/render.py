"""Renders the model into formatted Python source, in memory."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import jinja2

from codegen.facts import Job, fact_jobs
from codegen.formatting import brackets, formatted, quoted
from codegen.layouts import Layouts
from codegen.methods import builder_methods
from codegen.model import Entry, Grammar, Table
from codegen.naming import enum_module, member_name, snake_case
from codegen.pin import CORE_FILE
from codegen.slots import SlotNames
from codegen.supplement import Supplement, select
from codegen.views import class_names, view_jobs

# These templates write black's style themselves, which `nox -s lint` confirms.
_LAID_OUT = ("descriptors", "ops", "ops_init", "views")
_WHOLE_GRAMMAR_MODULES = (
    "release",
    "opcodes",
    "roles",
    "slots",
    "instructions",
    "enumerants",
    "masks",
    "ext_sets",
    "ext_calls",
    "spellings",
    "layouts",
    "choices",
    "readers",
    "printers",
    "encoders",
    "builder_methods",
)


def render(grammar: Grammar, supplement: Supplement, folder: Path) -> dict[str, str]:
    """The text of every generated file, by its path inside the package."""
    environment = _environment(grammar, supplement)
    jobs = [*_jobs(grammar), *view_jobs(grammar, supplement), *fact_jobs(grammar, folder)]
    sources = {
        path: environment.get_template(f"{template}.py.jinja").render(
            template=f"{template}.py.jinja", source=source, **context
        )
        for path, template, source, context in jobs
    }
    return formatted(sources, {path for path, template, *_ in jobs if template in _LAID_OUT})


def _jobs(grammar: Grammar) -> Iterator[Job]:
    """(path, template, input file, variables) of each output."""
    everything = "*"
    yield "enums/__init__.py", "enums_init", CORE_FILE, {}
    yield "ext/__init__.py", "ext_init", everything, {}
    yield "_generated/__init__.py", "package", everything, {}
    for name in _WHOLE_GRAMMAR_MODULES:
        yield f"_generated/{name}.py", name, everything, {}

    # Descriptors load a module at a time: one for each class of instruction, kind and set.
    described: dict[str, list[tuple[Table, tuple[Entry, ...]]]] = {}
    for table in grammar.tables.values():
        groups: dict[str, list[Entry]] = {}
        for entry in table.entries:
            groups.setdefault(_descriptor_module(table, entry), []).append(entry)
        for module, entries in groups.items():
            described.setdefault(module, []).append((table, tuple(entries)))
    yield "_generated/descriptors/__init__.py", "descriptors_init", everything, {
        "described": described
    }
    sets = {each.module: each for each in grammar.sets}
    for module, parts in described.items():
        ext_set = sets.get(parts[0][0].scope)
        source = ext_set.source if ext_set else CORE_FILE
        path = f"_generated/descriptors/{module}.py"
        yield path, "descriptors", source, {"parts": parts, "ext_set": ext_set}

    for table in grammar.scoped(""):
        path = f"enums/{snake_case(table.name)}.py"
        yield path, "enums", CORE_FILE, {"tables": [table], "ext_set": None}
    for each in grammar.sets:
        tables = list(grammar.scoped(each.module))
        yield f"ext/{each.module}.py", "enums", each.source, {"tables": tables, "ext_set": each}


def _descriptor_module(table: Table, entry: Entry) -> str:
    if table.scope:
        return f"ext_{table.scope}"
    if table.flavour == "instructions":
        return f"op_{snake_case(entry.category or 'other')}"
    return f"kind_{snake_case(table.name)}"


def _docstring_text(text: str) -> str:
    """Grammar text that cannot end a docstring or start an escape in it."""
    return re.sub(r'[^ -~]|["\\]', "?", text)


def _tuple_of(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def _environment(grammar: Grammar, supplement: Supplement) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        extensions=["jinja2.ext.do"],
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    slots = SlotNames(grammar)
    environment.filters.update(
        py=ascii,
        quoted=quoted,
        brackets=brackets,
        doc=_docstring_text,
        tuple_of=lambda items: _tuple_of(list(items)),
        slots=lambda entry: _tuple_of([f"s.{name}" for name in slots.of(entry)]),
        spelled=lambda words, macros: [macros[word.kind](word) for word in words],
        enum_module=enum_module,
    )
    environment.globals.update(
        grammar=grammar,
        supplement=supplement,
        slot_names=slots.names,
        fast=Layouts(grammar),
        methods=builder_methods(grammar),
        member_name=member_name,
        class_names=class_names,
        opcodes_of=partial(select, grammar.instructions),
    )
    return environment
