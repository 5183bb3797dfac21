"""Reads the graphs out of a module, through the analyses that the validator uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from spvtables._analysis.control import constructs
from spvtables._analysis.control.bodies import Bodies, Body
from spvtables._analysis.control.calls import Calls
from spvtables._analysis.control.flow import Flow, Flows, branch_targets
from spvtables._analysis.control.function_names import find_function, title_of
from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.instruction_lines import Places
from spvtables._binary.module import Module, checked_module
from spvtables._binary.tables.known import OP
from spvtables._core.ids import HasId, Id
from spvtables._disassembler.general_printer import format_any
from spvtables._disassembler.module_names import names_of
from spvtables._graphs.call_graph import CallGraph
from spvtables._graphs.control_flow import Construct, ControlFlow, FlowEdge
from spvtables.ops import Switch

_KINDS: dict[str, Literal["selection", "switch", "loop"]] = {
    constructs.SELECTION: "selection",
    constructs.SWITCH: "switch",
    constructs.LOOP: "loop",
}


def control_flow(module: Module, function_id: int | HasId | str) -> ControlFlow:
    """The blocks of a function, the ways between them, and its selections and loops.

    Args:
        module: Any module, valid or not.
        function_id: The function's id, or its name as `spvtables graph --function` takes it.

    Raises:
        SpirvError: No function has that id or name, or several have the name.
    """
    return flow_of(module, find_function(checked_module(module), function_id))


def call_graph(module: Module) -> CallGraph:
    """Which function calls which, and which of them the entry points reach.

    Args:
        module: Any module, valid or not. A call to something that is no function is left out.
    """
    snapshot = Snapshot.of(checked_module(module))
    calls = snapshot.derived(Calls)
    callees = calls.callees
    return CallGraph(
        tuple(map(Id, callees)),
        tuple((Id(caller), Id(callee)) for caller in callees for callee in callees[caller]),
        tuple((each.name, Id(each.function)) for each in calls.entries if each.function in callees),
        {function: title_of(snapshot, function) for function in callees},
    )


def all_flows(module: Module) -> list[ControlFlow]:
    return [flow_of(module, body) for body in Snapshot.of(module).derived(Bodies).all]


def flow_of(module: Module, body: Body) -> ControlFlow:
    snapshot = Snapshot.of(module)
    flow = snapshot.derived(Flows).of(body)
    edges = (
        edge
        for label, index in flow.terminator.items()
        for edge in _edges_from(module, Id(label), index)
    )
    found, headers = _constructs(flow) if flow.merge else ((), {})
    return ControlFlow(
        Id(body.id),
        title_of(snapshot, body.id),
        tuple(map(Id, flow.start)),
        tuple(edge for edge in edges if edge.target in flow.start),
        found,
        headers,
        _block_texts(module, body),
    )


def _edges_from(module: Module, label: Id, index: int) -> Iterator[FlowEdge]:
    snapshot = Snapshot.of(module)
    terminator = snapshot.words[index]
    targets = list(map(Id, branch_targets(snapshot, terminator)))
    opcode = terminator[0] & 0xFFFF
    if opcode == OP.Switch and targets:
        yield FlowEdge(label, targets[0], "default")
        # Where the selector's type is unknown, the cases cannot be told from their labels.
        cases = () if module[index].problem else Switch(module[index]).target
        yield from (FlowEdge(label, target, "case", int(value)) for value, target in cases)
    elif opcode == OP.BranchConditional:
        yield from (FlowEdge(label, target, "true") for target in targets[:1])
        yield from (FlowEdge(label, target, "false") for target in targets[1:])
    else:
        yield from (FlowEdge(label, target) for target in targets)


def _constructs(flow: Flow) -> tuple[tuple[Construct, ...], dict[int, int]]:
    """The constructs, and for each block that lies in one the header of the innermost.

    A case counts as part of its switch, and a continue construct as part of its loop.
    """
    analysis = flow.constructs

    def header_of(construct: constructs.Construct[int] | None) -> Id | None:
        if construct is None or construct is analysis.root:
            return None
        return Id(construct.owner.header)

    found = tuple(
        Construct(
            _KINDS[each.kind],
            Id(each.header),
            Id(each.merge or 0),
            None if each.continue_target is None else Id(each.continue_target),
            header_of(each.parent),
        )
        for each in analysis.headed.values()
    )
    headers = {label: header_of(inner) for label, inner in analysis.innermost.items()}
    return found, {label: header for label, header in headers.items() if header is not None}


def _block_texts(module: Module, body: Body) -> dict[int, tuple[str, ...]]:
    """Each block's name and lines. A line of source, as a comment, stands in for its mark."""
    snapshot, names = Snapshot.of(module), names_of(module)
    places = snapshot.derived(Places)
    texts: dict[int, tuple[str, ...]] = {}
    for block in body.blocks:
        label = snapshot.words[block.start][1]
        lines = [f"%{names.get(label) or label}"]
        for index in block[1:]:
            words = snapshot.words[index]
            if index in places.captions:
                lines.append(f"; {places.captions[index]}")
            if index not in places.marks:
                lines.append(format_any(words, snapshot.context(words), names))
        texts.setdefault(label, tuple(lines))
    return texts
