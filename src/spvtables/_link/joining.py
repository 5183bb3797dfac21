"""Puts what is kept of the modules into one program, section by section."""

from collections.abc import Container, Iterator, Mapping, Sequence

from spvtables._binary.tables.known import ADDRESSING, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._core.errors import brief
from spvtables._ir.nodes import Node
from spvtables._ir.program import Program
from spvtables._link.needs import nodes_within
from spvtables._link.parts import Part

# The second allows all that the first does.
_WIDENED = {ADDRESSING.Logical, ADDRESSING.PhysicalStorageBuffer64}


def clashes(parts: Sequence[Part]) -> Iterator[str]:
    first = parts[0]
    for part in parts[1:]:
        ours, theirs = first.program, part.program
        addressing = {ours.addressing_model, theirs.addressing_model}
        if ours.memory_model != theirs.memory_model or (
            len(addressing) > 1 and addressing != _WIDENED
        ):
            yield (
                f"{first.name} has the memory model {_model(ours)}, "
                f"but {part.name} has {_model(theirs)}"
            )
    owners: dict[tuple[int, str], Part] = {}
    for part in parts:
        for entry in part.program.entry_points:
            if (owner := owners.setdefault((entry.stage, entry.title), part)) is not part:
                yield (
                    f"{owner.name} and {part.name} both have a "
                    f"{name_of('ExecutionModel', entry.stage)} entry point {brief(entry.title)}; "
                    "rename one of them"
                )


def _model(program: Program) -> str:
    addressing = name_of("AddressingModel", program.addressing_model)
    return f"{addressing} {name_of('MemoryModel', program.memory_model)}"


def joined(parts: Sequence[Part], kept: Container[Node]) -> Program:
    """Every decoration of a group also hangs on its target, so the groups are left behind."""
    programs = [part.program for part in parts]
    whole = Program(programs[0].header)
    whole.memory_model = programs[0].memory_model
    models = [each.addressing_model for each in programs]
    whole.addressing_model = max(models, key=lambda model: model != ADDRESSING.Logical)
    whole.capabilities = list(dict.fromkeys(c for each in programs for c in each.capabilities))
    whole.extensions = list(dict.fromkeys(name for each in programs for name in each.extensions))
    imports = (node for each in programs for node in each.imports if node in kept)
    whole.imports = list({node.operands[0]: node for node in imports}.values())
    whole.entry_points = [entry for each in programs for entry in each.entry_points]
    whole.preamble = _once([node for each in programs for node in each.preamble if node in kept])
    whole.globals = [
        node
        for each in programs
        for node in each.globals
        if node in kept or node.opcode == OP.TypeForwardPointer
    ]
    whole.functions = [node for each in programs for node in each.functions if node in kept]
    _order_functions(whole)
    return whole


def _once(preamble: list[Node]) -> list[Node]:
    """Says only once what several modules say alike, unless it is source text that goes on."""
    return list(
        {
            (
                node
                if node.id or node.inputs or _is_continued(node)
                else (node.opcode, *node.operands)
            ): node
            for node in preamble
        }.values()
    )


def _is_continued(node: Node) -> bool:
    return node.opcode == OP.SourceContinued


def _order_functions(program: Program) -> None:
    """Declarations come first. Graphs come last, and their entry points just before them."""
    lists = [program.globals, *(each.trailing for each in program.functions)]
    entries = [node for nodes in lists for node in nodes if node.opcode == OP.GraphEntryPointARM]
    for nodes in lists if entries else ():
        nodes[:] = [node for node in nodes if node.opcode != OP.GraphEntryPointARM]
    program.functions.sort(key=lambda each: (each.opcode != OP.Function, bool(each.blocks)))
    functions = [each for each in program.functions if each.opcode == OP.Function]
    (functions[-1].trailing if functions else program.globals).extend(entries)


def substitute(program: Program, replacements: Mapping[Node, Node]) -> None:
    """Drops the declarations that are replaced, and gives their users the others."""
    for gone, kept in replacements.items():
        kept.names = kept.names or gone.names
    new: Mapping[object, object] = replacements  # type: ignore[assignment]
    program.globals = [node for node in program.globals if node not in replacements]
    for each in (*program.entry_points, *program.preamble, *program.globals, *program.functions):
        for node in nodes_within(each):
            node.type = replacements.get(node.type, node.type)  # type: ignore[assignment]
            if not new.keys().isdisjoint(node.operands):
                node.set_operands(map(new.get, node.operands, node.operands))
    for entry in program.entry_points:
        entry.interface = dict.fromkeys(entry.interface)
    for node in (node for each in program.functions for node in each.instructions):
        # That copy is only for two different types.
        if node.opcode == OP.CopyLogical and node.type is node.operands[0].type:
            node.become(OP.CopyObject, node.operands)
    _keep_needed_announcements(program)


def _keep_needed_announcements(program: Program) -> None:
    """A pointer type is announced once, and only before its definition."""
    to_come = set(program.globals)
    kept = []
    for node in program.globals:
        is_announcement = node.opcode == OP.TypeForwardPointer
        subject = node.operands[0] if is_announcement else node
        if subject in to_come or not is_announcement:
            kept.append(node)
        to_come.discard(subject)
    program.globals = kept
