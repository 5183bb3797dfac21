"""Graphs of tensor operations: their types, entry points, inputs and outputs."""

from spvtables._analysis.control.bodies import Body
from spvtables._analysis.types.table import TypeInfo
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import CAPABILITY, OP, STORAGE
from spvtables._core.errors import brief
from spvtables._validate.computations.operation import RESULT, Operation
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_module, covers
from spvtables._validate.rules import OPERAND_TYPE, RESULT_TYPE, Broken, Rule
from spvtables._validate.validation import Validation

GRAPH_TYPE = Rule(
    "graph-type",
    "A graph's type lists its inputs and then at least one output. Each is a tensor, or an array "
    "of tensors.",
)
GRAPH_ENTRY_POINT = Rule(
    "graph-entry-point",
    "A module with graphs has at least one graph entry point. Each has a name of its own, and "
    "lists a UniformConstant variable for every input and output of its graph.",
    immediate=False,
)
GRAPH_PORT = Rule(
    "graph-port",
    "A graph reads each of its inputs, and sets each of its outputs, at most once. An element "
    "index picks one tensor of an array.",
)
GRAPH_CONSTANT = Rule("graph-constant", "Each graph constant has a number of its own.")

covers("GraphEntryPointARM")


def _ports(graph_type: TypeInfo) -> tuple[Words, Words]:
    """The type ids of the inputs, and of the outputs."""
    inputs, types = graph_type.words[2], graph_type.words[3:]
    return types[:inputs], types[inputs:]


@checks("TypeGraphARM")
def _graph_type(v: Context, words: Words) -> None:
    if words[2] >= len(words) - 3:
        found = f"has an input count of {words[2]} and a type count of {len(words) - 3}"
        raise Broken(GRAPH_TYPE, f"OpTypeGraphARM {found}, which leaves no output", at=2)
    for at in range(3, len(words)):
        type = v.types[words[at]]
        if (type.element if type.is_array else type).opcode != OP.TypeTensorARM:
            complaint = f"is {v.describe(type)}, but must be a tensor or an array of tensors"
            raise Operation(v, words).broken(GRAPH_TYPE, at, complaint)


@checks_module
def _graphs(v: Validation) -> None:
    if not v.has(CAPABILITY.GraphARM):
        return
    _entry_points(v)
    numbers: dict[int, Words] = {}
    for words in v.find(OP.GraphConstantARM):
        if (first := numbers.setdefault(words[3], words)) is not words:
            message = f"the graph constant {v.name(first[2])} already has the number {words[3]}"
            v.report(GRAPH_CONSTANT, message, words, at=3, related=(first[2],))
    for body in v.bodies.all:
        words = v.snapshot.words[body.start]
        if words[0] & 0xFFFF == OP.GraphARM and v.types[words[1]].opcode == OP.TypeGraphARM:
            _inputs_and_outputs(v, body, v.types[words[1]])


def _entry_points(v: Validation) -> None:
    entries = [entry for entry in v.entries if entry.stage is None]
    if not entries:
        message = "the module declares the capability GraphARM, but has no OpGraphEntryPointARM"
        v.report(GRAPH_ENTRY_POINT, message)
    names: dict[str, int] = {}
    for entry in entries:
        try:
            if names.setdefault(entry.name, entry.index) != entry.index:
                message = f"two graph entry points are called {brief(entry.name)}"
                raise Broken(GRAPH_ENTRY_POINT, message, at=2)
            if entry.index not in v.unsound:
                _interface(Operation(v, entry.words), entry.interface_at)
        except Broken as finding:
            finding.on = entry.index
            v.record(finding)


def _interface(op: Operation, first: int) -> None:
    v, graph_type, places = op.v, op.type(1), op.positions_from(first)
    op.expect_origin(1, op.defining_opcode(1) == OP.GraphARM, "an OpGraphARM")
    if graph_type.opcode != OP.TypeGraphARM:
        return
    ports = graph_type.words[3:]
    if len(places) != len(ports):
        found = f"needs {len(ports)} variables for its graph's tensors, but lists {len(places)}"
        raise Broken(GRAPH_ENTRY_POINT, f"OpGraphEntryPointARM {found}")
    for at, port in zip(places, ports, strict=True):
        op.expect_origin(at, op.defining_opcode(at) == OP.Variable, "an OpVariable")
        pointer = op.type(at)
        is_fit = pointer.storage_class == STORAGE.UniformConstant and pointer.element_id == port
        op.expect(at, is_fit, f"a ptr<UniformConstant, {v.type_name(v.types[port])}>")


def _inputs_and_outputs(v: Validation, body: Body, graph_type: TypeInfo) -> None:
    ports = dict(zip((OP.GraphInputARM, OP.GraphSetOutputARM), _ports(graph_type), strict=True))
    taken: set[tuple[int | None, ...]] = set()
    for index in range(body.start, body.stop):
        words = v.snapshot.words[index]
        if words[0] & 0xFFFF in ports and index not in v.unsound:
            try:
                _port(Operation(v, words), ports[words[0] & 0xFFFF], taken)
            except Broken as finding:
                finding.on = index
                v.record(finding)


def _port(op: Operation, ports: Words, taken: set[tuple[int | None, ...]]) -> None:
    v, opcode = op.v, op.words[0] & 0xFFFF
    is_input = opcode == OP.GraphInputARM
    noun, at = ("input", 3) if is_input else ("output", 2)
    number, has_element = op.integer(at), op.has(at + 1)
    if number is None:
        return
    if not 0 <= number < len(ports):
        raise op.broken(
            GRAPH_PORT, at, f"is {number}, but the graph's last {noun} is {len(ports) - 1}"
        )
    port, name = v.types[ports[number]], f"{noun} {number}"
    key: tuple[int | None, ...] = (opcode, number)
    if has_element:
        element = op.integer(at + 1)
        if not port.is_array:
            message = f"{v.subject(op.words)} has an element index, but {name} is no array"
            raise Broken(GRAPH_PORT, message, at=at + 1)
        if element is not None and not 0 <= element < (port.count or element + 1):
            message = f"{v.subject(op.words)} picks element {element} of {v.describe(port)}"
            raise Broken(GRAPH_PORT, message, at=at + 1)
        port, name, key = port.element, f"an element of {name}", (*key, element)
    if key[:2] in taken or (key in taken and None not in key):
        raise Broken(GRAPH_PORT, f"{name} of the graph already has an {v.subject(op.words)}", at=at)
    taken.add(key)
    found = op.result_type() if is_input else op.type(1)
    if found is not port:
        complaint = f"is {v.describe(found)}, but {name} of the graph is {v.describe(port)}"
        raise op.broken(RESULT_TYPE if is_input else OPERAND_TYPE, RESULT, complaint)
