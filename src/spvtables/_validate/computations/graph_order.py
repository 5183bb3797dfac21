"""The last section of a module, which holds its graphs and their entry points."""

from spvtables._analysis.source.debug_sets import is_non_semantic
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP
from spvtables._generated.roles import EXTENDED
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

GRAPH_ORDER = Rule(
    "graph-order",
    "Graphs and their entry points end a module. A graph holds its inputs, then extended "
    "instructions and OpCompositeExtract, then at least one output, and OpGraphEndARM.",
    immediate=False,
)

# The parts of the section. Those of a graph come in this order, and may be empty.
_OUTSIDE, _INPUTS, _OPERATIONS, _OUTPUTS = range(4)
_PARTS = {
    OP.GraphInputARM: _INPUTS,
    OP.CompositeExtract: _OPERATIONS,
    **dict.fromkeys(EXTENDED, _OPERATIONS),
    OP.GraphSetOutputARM: _OUTPUTS,
}
_BETWEEN_GRAPHS = OP("GraphARM GraphEntryPointARM")
_OF_GRAPHS = _BETWEEN_GRAPHS | OP("GraphInputARM GraphSetOutputARM GraphEndARM")


@checks_module
def _graph_order(v: Validation) -> None:
    everything, found = v.snapshot.words, v.snapshot.indices(*_OF_GRAPHS)
    part = _OUTSIDE
    for index in range(found[0], len(everything)) if found else ():
        words = everything[index]
        opcode = words[0] & 0xFFFF
        if complaint := _complaint(v, words, part):
            raise Broken(GRAPH_ORDER, f"{v.subject(words)} {complaint}", on=index)
        if opcode == OP.GraphARM:
            part = _INPUTS
        elif part != _OUTSIDE:
            part = _PARTS.get(opcode, _OUTSIDE)
    if part != _OUTSIDE:
        raise Broken(GRAPH_ORDER, "the module ends inside a graph, without OpGraphEndARM")


def _complaint(v: Validation, words: Words, part: int) -> str | None:
    opcode = words[0] & 0xFFFF
    if part == _OUTSIDE:
        ext_set = v.anatomy(words).ext_set
        if opcode in _BETWEEN_GRAPHS or is_non_semantic(ext_set):
            return None
        if opcode in _PARTS or opcode == OP.GraphEndARM:
            return "stands outside any graph"
        return "cannot follow a graph or a graph entry point"
    if opcode == OP.GraphEndARM:
        return None if part == _OUTPUTS else "ends a graph that sets no output"
    if opcode not in _PARTS:
        return "cannot stand in a graph"
    if _PARTS[opcode] < part:
        return f"must come before the graph's {'outputs' if part == _OUTPUTS else 'operations'}"
    return None
