"""What a module imports from other modules, and what it exports to them."""

from typing import NamedTuple

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.types.names import type_name
from spvtables._binary.tables.known import DECORATION, OP, Known
from spvtables._binary.words.strings import read_string
from spvtables._generated.roles import VARIABLES

LINKAGE = Known("LinkageType")


class Symbol(NamedTuple):
    """A function or a variable with a `linkage`, which is a `LinkageType`.

    `type` is the function's type, or the variable's pointer type. OpenCL's compilers import each
    built-in variable, which the driver provides and no other module.
    """

    name: str
    id: int
    linkage: int
    is_function: bool
    type: int
    is_built_in: bool

    @property
    def is_import(self) -> bool:
        return self.linkage == LINKAGE.Import


def symbols(snapshot: Snapshot) -> list[Symbol]:
    """In the order of their definitions. Get them with `snapshot.derived(symbols)`."""
    found, annotations = [], snapshot.annotations
    for words in snapshot.find(OP.Function, *VARIABLES):
        firsts = annotations.firsts(words[2]) if len(words) > 3 else {}
        if stated := firsts.get((None, DECORATION.LinkageAttributes)):
            is_function = words[0] & 0xFFFF == OP.Function
            type = words[-1] if is_function else words[1]
            is_built_in = (None, DECORATION.BuiltIn) in firsts
            name = read_string(stated[:-1])
            found.append(Symbol(name, words[2], stated[-1], is_function, type, is_built_in))
    return found


def symbol_type(snapshot: Snapshot, symbol: Symbol) -> str:
    """Such as "float(vec2, int)" or "ptr<Private, float>". Make it `printable` before showing it."""
    type, annotations = snapshot.types[symbol.type], snapshot.annotations
    if not symbol.is_function:
        return type_name(type, annotations)
    parameters = ", ".join(type_name(each, annotations) for each in type.members)
    return f"{type_name(type.element, annotations)}({parameters})"
