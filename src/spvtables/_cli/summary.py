"""What `info` shows, as plain data. Types are a flat table, and are referred to by id."""

from collections import Counter
from typing import Any

from spvtables._analysis.ids.linkage import symbol_type, symbols
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._binary.tables.spellings import name_of
from spvtables._cli.plain import Plain
from spvtables._disassembler.disassembler import generator_name
from spvtables._reflect.cuts import sign_of_a_cut
from spvtables._reflect.reflection import reflect
from spvtables._reflect.types import Type
from spvtables._validate.requirements import requirements

_TYPE_FIELDS = """
    id kind name element width signed encoding count count_id stride size storage_class dim depth
    arrayed multisampled sampled format
"""


def summarise(module: Module, *, for_table: bool = False) -> dict[str, Any]:
    header = module.header
    waiting: list[Type] = []

    def note(type: Type) -> int:
        waiting.append(type)
        return int(type.id)

    plain = Plain(note, for_table=for_table)
    summary = {
        "header": {
            "version": "{}.{}".format(*header.version),
            "generator": header.generator,
            "generator_name": generator_name(header.generator),
            "bound": header.bound,
            "schema": header.schema,
            "byte_order": header.byte_order,
        },
        "instructions": len(module),
        "capabilities": _declared(module, OP.Capability, OP.ConditionalCapabilityINTEL),
        "extensions": _declared(module, OP.Extension, OP.ConditionalExtensionINTEL),
        "imports": _declared(module, OP.ExtInstImport),
        "linkage": _linkage(Snapshot.of(module)),
        "missing": [str(each) for each in requirements(module).missing],
        "cut_short": sign_of_a_cut(module),
        **plain(reflect(module)),
    }
    types = {}
    while waiting:
        type = waiting.pop()
        if type.id not in types:
            names = _TYPE_FIELDS.split() + ["members"] * (type.kind == "struct")
            values = {"text": str(type), **{name: getattr(type, name) for name in names}}
            types[type.id] = {
                name: plain(each) for name, each in values.items() if each is not None
            }
    counts = Counter(each.name if each.info else f"OpUnknown({each.opcode})" for each in module)
    return {
        **summary,
        "types": {str(id): types[id] for id in sorted(types)},
        "opcodes": dict(counts.most_common()),
    }


def _linkage(snapshot: Snapshot) -> dict[str, list[dict[str, Any]]]:
    found: dict[str, list[dict[str, Any]]] = {"imports": [], "exports": []}
    for symbol in snapshot.derived(symbols):
        found["imports" if symbol.is_import else "exports"].append(
            {
                "name": symbol.name,
                "id": symbol.id,
                "kind": "function" if symbol.is_function else "variable",
                "type": symbol_type(snapshot, symbol),
                "linkage": name_of("LinkageType", symbol.linkage),
            }
        )
    return found


def _declared(module: Module, *opcodes: int) -> list[Any]:
    """A conditional declaration has its condition first."""
    snapshot = Snapshot.of(module)
    found = (module[index] for index in snapshot.indices(*opcodes))
    return [
        Plain()(value) for each in found for value in each.operands[each.opcode != opcodes[0] :][:1]
    ]
