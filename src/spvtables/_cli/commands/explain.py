"""Show what an opcode, a number, an enumerant or a rule of the validator is."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Iterator
from textwrap import fill, indent

import spvtables
from spvtables._cli import streams
from spvtables._cli.tables import columns
from spvtables._core.errors import UnknownNameError, brief, suggestion

TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from spvtables._core.descriptors import Descriptor

    # (what the entries are, what may be written before their names, the entries by name and number)
    Group = tuple[str, list[str], dict[int | str, Descriptor]]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="+",
        help="such as OpLoad, 61, Binding, Decoration.33, Sqrt, GLSL.std.450.Sqrt, StorageClass or operand-type; `rules` lists the rules",
    )


def run(options: argparse.Namespace) -> int:
    from spvtables._binary.tables.sets import find_set

    wanted = ".".join(options.name)
    # An import name may carry a version.
    qualifier, _, name = wanted.rpartition(".")
    if (ext_set := find_set(qualifier)) and ext_set.module and qualifier[-1].isdigit():
        wanted = f"{ext_set.module}.{name}"
    groups = list(_groups())
    found = _matches(wanted, groups, str) or _matches(wanted, groups, str.lower)
    # A rule's name is in lower case, so "phi" is the rule and also, loosely, the opcode.
    rules = _rules() if wanted.islower() or not found else {}
    if wanted == "rules":
        found.append(sorted(rules))
    elif wanted in rules:
        found.append([f"{wanted}: a rule of the validator", indent(fill(rules[wanted], 78), "  ")])
    if not found:
        names = [key for _, owners, entries in groups for key in (*owners, *entries)]
        names += rules
        hint = suggestion(
            wanted.rpartition(".")[2], (each for each in names if isinstance(each, str))
        )
        hint = "" if _number(wanted) is not None else hint
        raise UnknownNameError(f"the grammar has nothing called {brief(wanted)}{hint}")
    streams.write(streams.STANDARD_STREAM, "\n\n".join(map("\n".join, found)) + "\n")
    return 0


def _rules() -> dict[str, str]:
    # Loading every check takes longer than all the rest of this command.
    from spvtables._validate.registry import load_checks
    from spvtables._validate.rules import RULES

    load_checks()
    return {name: rule.explanation for name, rule in RULES.items()}


def _groups() -> Iterator[Group]:
    from spvtables._binary.tables.descriptions import descriptors_of
    from spvtables._binary.tables.sets import SETS_BY_MODULE, find_set

    grammar = spvtables.grammar
    yield "opcode", ["Op"], descriptors_of("Op")
    for kind in grammar.kinds():
        yield kind, [kind], descriptors_of(kind)
    for module, each in SETS_BY_MODULE.items():
        if find_set(each.pattern) is each:
            name = each.pattern.removesuffix("*").removesuffix(".")
            yield f"{name} instruction", [name, module], descriptors_of(each.table)
            for kind in grammar.kinds(ext_set=module):
                yield f"{name} {kind}", [kind, f"{name}.{kind}"], descriptors_of(f"{module}.{kind}")


def _number(text: str) -> int | None:
    try:
        return int(text, 0 if text[:2].lower() == "0x" else 10)
    except ValueError:
        return None


def _matches(wanted: str, groups: list[Group], fold: Callable[[str], str]) -> list[list[str]]:
    qualifier, _, name = fold(wanted).rpartition(".")
    found = []
    for what, owners, entries in groups:
        owners = [fold(owner) for owner in owners]
        if fold(wanted) in owners:
            numbers = sorted(key for key in entries if isinstance(key, int))
            found.append([what, *columns((number, entries[number].name) for number in numbers)])
        if qualifier and qualifier not in owners:
            continue
        is_core = what == "opcode"
        names = {name, fold("Op") + name} if is_core else {name}
        # A number on its own is an opcode: nearly every kind has an enumerant 1.
        number = _number(name) if qualifier or is_core else None
        hits = {
            id(info): info
            for key, info in entries.items()
            if (fold(key) in names if isinstance(key, str) else key == number)
        }
        found += [_described(what, info) for info in hits.values()]
    return found


def _rule_rows(set_name: str, number: int) -> list[tuple[str, str]]:
    """An instruction's signatures, and the stages that allow it."""
    from spvtables._binary.tables.sets import find_set
    from spvtables._binary.tables.spellings import name_of
    from spvtables._generated.opcode_stages import STAGE_LIMITS
    from spvtables._validate.computations.signatures import CORE, find_signature

    ext_set = find_set(set_name) or find_set(f"{set_name}.")
    key = (ext_set.module if ext_set else CORE, number)
    signature = find_signature(*key)
    lines = signature[0].splitlines() if signature else []
    rows = [("" if place else "signature", line) for place, line in enumerate(lines)]
    if limit := STAGE_LIMITS.get(key):
        rows.append(("stages", ", ".join(name_of("ExecutionModel", each) for each in limit[0])))
    return rows


def _semantics_rows(set_name: str, name: str) -> list[tuple[str, str]]:
    """An operation's line in the table of semantics, and the abbreviations that it uses."""
    from spvtables._generated.semantics import HELPERS, LINES

    prefix = "GLSL" if set_name == "GLSL.std.450" else set_name
    line = LINES.get(f"{prefix}.{name}" if prefix else name.removeprefix("Op"))
    texts = [line[3]] if line else []
    for text in texts:
        called = dict.fromkeys(re.findall(r"\b(\w+)\(", text))
        texts += [
            HELPERS[each] for each in called if each in HELPERS and HELPERS[each] not in texts
        ]
    return list(zip(("computes", "where", *[""] * len(texts)), texts, strict=False))


def _described(what: str, info: Descriptor) -> list[str]:
    from spvtables._core.descriptors import EnumerantInfo, InstructionInfo

    if isinstance(info, EnumerantInfo):
        number, operands = int(info.value), info.parameters
    else:
        number, operands = int(info.opcode), info.operands
    rows: list[tuple[str, str]] = []
    if isinstance(info, InstructionInfo):
        rows.append(("class", info.category))
    for place, operand in enumerate(operands):
        text = f"{operand.kind}{operand.quantifier} {operand.name}"
        rows.append(("" if place else "operands", text))
    version = "{}.{}".format(*info.version) if info.version else "only by extension or capability"
    if info.last_version:
        version += " to {}.{}".format(*info.last_version)
    rows += [] if operands else [("operands", "none")]
    if not isinstance(info, EnumerantInfo):
        set_name = "" if isinstance(info, InstructionInfo) else info.set
        rows += _rule_rows(set_name, number) + _semantics_rows(set_name, info.name)
    rows += [("aliases", ", ".join(info.aliases))] * bool(info.aliases)
    rows += [
        (
            "implies" if what == "Capability" else "capabilities",
            ", ".join(info.capabilities) or "none",
        ),
        ("extensions", ", ".join(info.extensions) or "none"),
    ]
    rows += [("version", version)] * (not what.endswith(" instruction"))
    rows += [("status", "provisional")] * info.provisional
    return [f"{info.name}: {what} {number} ({number:#x})", *columns(rows)]
