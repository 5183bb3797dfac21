"""The modules that are to be linked, each lowered at the version that they will share."""

from collections.abc import Sequence

from spvtables._analysis.ids.linkage import Symbol, symbol_type, symbols
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import OP
from spvtables._core.errors import printable
from spvtables._edit.versions.moving import move_to_version
from spvtables._ir.lower import lower
from spvtables._ir.nodes import Node
from spvtables._link.checking import problems_of
from spvtables._link.errors import raise_any


class Part:
    """One module. `symbols` has its imports and exports by their nodes.

    All of a module with entry points goes into the result. Any other is a library.
    """

    def __init__(self, name: str, module: Module) -> None:
        self.name = name
        self._snapshot = Snapshot.of(module)
        self.program = program = lower(module)
        self.is_library = not self._snapshot.indices(OP.EntryPoint, OP.GraphEntryPointARM)
        nodes = {node.id: node for node in (*program.variables, *program.functions)}
        self.symbols: dict[Node, Symbol] = {
            nodes[each.id]: each for each in self._snapshot.derived(symbols)
        }

    @property
    def declarations(self) -> list[Node]:
        """All that stands outside functions, and the functions."""
        program = self.program
        return [
            *(*program.imports, *program.entry_points, *program.preamble),
            *(*program.globals, *program.functions),
        ]

    def type_text(self, node: Node) -> str:
        return printable(symbol_type(self._snapshot, self.symbols[node]))


def parts_of(modules: Sequence[Module], names: Sequence[str]) -> list[Part]:
    """Libraries come last, so that of two equal declarations an entry point's own stays."""
    raise_any(
        [
            f"{name} is not valid: {problem.message}"
            for name, module in zip(names, modules, strict=True)
            for problem in problems_of(module)[:1]
        ]
    )
    version = max(module.header.version for module in modules)
    parts = [Part(name, _at(version, each)) for name, each in zip(names, modules, strict=True)]
    return sorted(parts, key=lambda part: part.is_library)


def _at(version: tuple[int, int], module: Module) -> Module:
    if module.header.version != version:
        move_to_version(module := module.copy(), version)
    return module


def listed(names: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
