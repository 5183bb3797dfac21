"""Decides what the picture of a graph shows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from spvtables._analysis.control.graphs import depth_first
from spvtables._core.errors import SpirvError, printable
from spvtables._core.limits import MAX_DRAWN_DEPTH, MAX_DRAWN_LINES, MAX_QUOTED
from spvtables._graphs.picture import Arrow, Box, Node, Picture

if TYPE_CHECKING:
    from spvtables._graphs.call_graph import CallGraph
    from spvtables._graphs.control_flow import ControlFlow, FlowEdge

_MOST_IN_A_LABEL = 6


def draw_flows(flows: Iterable[ControlFlow], max_lines: int) -> Picture:
    """A box for each function. Within it stand its blocks, and a box for each construct."""
    if max_lines < 0:
        raise SpirvError(f"max_lines is {max_lines}, but it cannot be negative")
    picture = Picture()
    for number, flow in enumerate(flows):
        drawing = _FlowDrawing(flow, f"f{number}", min(max_lines, MAX_DRAWN_LINES))
        picture.parts.append(drawing.box())
        picture.arrows += drawing.arrows()
    return picture


def draw_calls(graph: CallGraph, functions: Sequence[int]) -> Picture:
    """`functions` are those to show, and must include all that they call."""
    entries: dict[int, list[str]] = {}
    for name, start in graph.entry_points:
        entries.setdefault(start, []).append(name)
    picture = Picture(is_sideways=True)
    for function in functions:
        title, names = graph.name_of(function), entries.get(function, [])
        notes = ["recursive"] * graph.is_recursive(function)
        kind = "plain"
        if names:
            kind = "entry"
            notes.insert(0, "entry point" + f" {_listed(names)}" * (names != [title]))
        # A library has no entry point, and its functions are not unused for that.
        elif entries and not graph.is_reachable(function):
            kind = "unreached"
            notes.insert(0, "unused")
        picture.parts.append(Node(f"f{function}", kind, _fitted(title), _fitted(", ".join(notes))))
        picture.arrows += [Arrow(f"f{function}", f"f{each}") for each in graph.callees(function)]
    return picture


class _FlowDrawing:
    def __init__(self, flow: ControlFlow, key: str, max_lines: int) -> None:
        self._flow = flow
        self._key = key
        self._max_lines = max_lines
        self._roles: dict[int, list[str]] = {label: [] for label in flow.blocks}
        for each in flow.constructs:
            for role, label in (("merge", each.merge), ("continue", each.continue_target)):
                if label in self._roles:
                    self._roles[label].append(f"{role} of {self._name(each.header)}")

    def box(self) -> Box:
        flow = self._flow
        whole = Box(self._key, "function", _fitted(flow.name))
        if not flow.blocks:
            whole.parts.append(Node(f"{self._key}_none", "unreached", "declaration", "no blocks"))
        boxes: dict[int | None, Box] = {None: whole}
        depths: dict[int | None, int] = {None: 0}
        for each in flow.constructs:
            depths[each.header] = depths[each.parent] + 1
            box = Box(f"{self._key}_c{each.header}", each.kind, each.kind)
            boxes[each.header] = (
                box if depths[each.header] <= MAX_DRAWN_DEPTH else boxes[each.parent]
            )
        # A box stands in the place of its header, since `dot` starts from the first node it meets.
        for label in flow.blocks:
            construct = flow.construct_of(label)
            box = boxes[construct.header if construct else None]
            box.parts.append(self._node(label))
            if construct and construct.header == label and box is not boxes[construct.parent]:
                boxes[construct.parent].parts.append(box)
        return whole

    def arrows(self) -> Iterator[Arrow]:
        flow = self._flow
        between: dict[tuple[int, int], list[FlowEdge]] = {}
        for edge in flow.edges:
            between.setdefault((edge.source, edge.target), []).append(edge)
        # Without these, a block that only a merge instruction names would float free.
        for each in flow.constructs:
            for named in (each.merge, each.continue_target):
                if named in self._roles and not flow.is_reachable(named):
                    between.setdefault((each.header, named), [])
        rows = _rows(flow, between)
        for (source, target), edges in between.items():
            drop = rows[target] - rows[source]
            kind = _arrow_kind(edges) if drop > 0 else "back"
            texts = [each.kind if each.value is None else str(each.value) for each in edges]
            label = "" if texts == ["branch"] else _listed(texts)
            yield Arrow(self._key_of(source), self._key_of(target), kind, label, max(drop, 1))

    def _node(self, label: int) -> Node:
        flow = self._flow
        kind, notes = "plain", self._roles[label]
        if not flow.is_reachable(label):
            kind, notes = "unreached", ["unreachable", *notes]
        elif label == flow.entry:
            kind, notes = "entry", ["entry", *notes]
        elif not flow.successors(label):
            kind = "exit"
        lines = list(map(_fitted, _shortened(flow._texts[label][1:], self._max_lines)))
        return Node(self._key_of(label), kind, self._name(label), _fitted(_listed(notes)), lines)

    def _name(self, label: int) -> str:
        return _fitted(self._flow._texts[label][0])

    def _key_of(self, label: int) -> str:
        return f"{self._key}_b{label}"


def _rows(flow: ControlFlow, arrows: Iterable[tuple[int, int]]) -> dict[int, int]:
    """How far down each block stands. A merge block stands below the whole of its construct."""
    below: dict[int, list[int]] = {label: [] for label in flow.blocks}
    for source, target in arrows:
        below[source].append(target)
    for label in flow.blocks:
        construct = flow.construct_of(label)
        if construct and construct.merge in below:
            below[label].append(construct.merge)
    rows = dict.fromkeys(below, 0)
    placed = set()
    for source in reversed(depth_first(below, below)[1]):
        placed.add(source)
        for target in below[source]:
            if target not in placed:
                rows[target] = max(rows[target], rows[source] + 1)
    return rows


def _arrow_kind(edges: list[FlowEdge]) -> str:
    kind = edges[0].kind if edges else "merge"
    if kind in ("case", "default"):
        return "case"
    return "plain" if kind == "branch" or len(edges) > 1 else kind


def _shortened(lines: Sequence[str], limit: int) -> Sequence[str]:
    """The middle is left out, because a block's end says where it leads."""
    if len(lines) <= limit or not limit:
        return lines[:limit]
    first = limit // 2
    return [*lines[:first], f"; ... {len(lines) - limit} more", *lines[first - limit :]]


def _listed(texts: list[str]) -> str:
    more = len(texts) - _MOST_IN_A_LABEL
    return ", ".join(texts[:_MOST_IN_A_LABEL]) + f" and {more} more" * (more > 0)


def _fitted(text: str) -> str:
    return text if len(text) <= MAX_QUOTED and text.isprintable() else printable(text, MAX_QUOTED)
