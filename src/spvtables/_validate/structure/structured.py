"""Structured control flow, which shaders must have: constructs nest, and have few ways out."""

from spvtables._analysis.control.constructs import CASE, CONTINUE, SWITCH, Construct, Constructs
from spvtables._analysis.control.flow import Flow, branch_targets
from spvtables._analysis.control.graphs import depth_first, reverse
from spvtables._binary.tables.known import CAPABILITY, MODE, OP
from spvtables._validate.registry import checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.structure.limits import LIMIT
from spvtables._validate.structure.switches import check_cases
from spvtables._validate.validation import Validation

MERGE_BLOCK = Rule(
    "merge-block",
    "A merge instruction names the block where its selection or loop ends. That block is reached "
    "only through the header, and ends nothing else. The same holds for a loop's continue target.",
)
BACK_EDGE = Rule(
    "back-edge",
    "In a shader, only a loop branches backwards. Exactly one block branches back to the loop's "
    "header, and every path from the continue target leads through that block.",
)
UNSTRUCTURED_BRANCH = Rule(
    "unstructured-branch",
    "In a shader, a branch that chooses between paths needs a merge instruction before it, unless "
    "all but one of the paths are a break or a continue.",
)
CONSTRUCT_EXIT = Rule(
    "construct-exit",
    "In a shader, a branch may leave a selection only for its merge block, or as a break from the "
    "innermost loop or switch, or as a continue of the innermost loop.",
)
RECONVERGENCE = Rule(
    "reconvergence",
    "With the execution mode MaximallyReconvergesKHR, paths join only at loop headers, merge "
    "blocks, continue targets and the cases of a switch.",
)


@checks_module
def _structured_control_flow(v: Validation) -> None:
    reconverging = sum(each.bit for each in v.entries if MODE.MaximallyReconvergesKHR in each.modes)
    is_shader = v.has(CAPABILITY.Shader)
    for flow in v.sound_flows():
        try:
            _check_merges(v, flow)
            if is_shader:
                _Structure(v, flow).check()
            if reconverging and v.calls.reached_by[flow.body.id] & reconverging:
                _check_reconvergence(v, flow)
        except Broken as finding:
            v.record(finding)


def _check_merges(v: Validation, flow: Flow) -> None:
    headers: dict[int, int] = {}
    for header, index in flow.merge.items():
        merge, *continue_target = flow.merge_targets(header)
        if headers.setdefault(merge, header) != header:
            message = f"{v.name(merge)} is already the merge block of {v.name(headers[merge])}"
            raise Broken(MERGE_BLOCK, message, at=1, on=index)
        if continue_target and merge in (header, *continue_target):
            role = "header" if merge == header else "continue target"
            message = f"{v.name(merge)} cannot be both the merge block and the {role} of a loop"
            raise Broken(MERGE_BLOCK, message, at=1, on=index)


class _Structure:
    def __init__(self, v: Validation, flow: Flow) -> None:
        self._v = v
        self._flow = flow
        self._tree = flow.structural_dominators

    def check(self) -> None:
        latches = self._find_latches()
        for header in self._tree.order:
            if header in self._flow.merge:
                self._check_header(header, latches.get(header, []))
        if self._flow.merge:
            self._check_edges(self._flow.constructs)
        self._check_choices()

    def _find_latches(self) -> dict[int, list[int]]:
        """For each loop's header, the blocks that branch back to it."""
        v, flow = self._v, self._flow
        # Blocks that nothing reaches count too, starting from those with no predecessor.
        edges = flow.structural_successors
        order = self._tree.order[::-1]
        if len(order) < len(edges):
            sources = [label for label, before in reverse(edges).items() if not before]
            order = depth_first(edges, [flow.entry, *sources, *edges])[1]
        finished = {label: number for number, label in enumerate(order)}
        latches: dict[int, list[int]] = {}
        for label, targets in flow.successors.items():
            for target in targets:
                if finished[target] < finished[label]:
                    continue
                if target not in flow.merge or len(flow.merge_targets(target)) < 2:
                    back = f"{v.name(label)} branches back to {v.name(target)}"
                    raise Broken(
                        BACK_EDGE, f"{back}, which has no OpLoopMerge", on=flow.start[label]
                    )
                latches.setdefault(target, []).append(label)
        return latches

    def _check_choices(self) -> None:
        v, flow = self._v, self._flow
        named: set[int] = set()
        for label in self._tree.order:
            index = flow.terminator[label]
            opcode = v.snapshot.words[index][0] & 0xFFFF
            merges = flow.merge_targets(label) if label in flow.merge else ()
            named.update(merges)
            if opcode == OP.Switch and not merges:
                message = "OpSwitch needs an OpSelectionMerge before it"
                raise Broken(UNSTRUCTURED_BRANCH, message, on=index)
            if opcode != OP.Branch:
                new = [target for target in flow.successors[label] if target not in named]
                named.update(new)
                if len(new) > 1 and len(merges) != 1:
                    message = (
                        f"neither {v.name(new[0])} nor {v.name(new[1])} is a break or a continue, "
                        "so the branch needs an OpSelectionMerge before it"
                    )
                    raise Broken(UNSTRUCTURED_BRANCH, message, on=index)

    def _check_header(self, header: int, latches: list[int]) -> None:
        flow, name = self._flow, self._v.name
        targets = flow.merge_targets(header)
        if len(targets) > 1 and len(latches) != 1:
            message = f"exactly one block must branch back to {name(header)}, but {len(latches)} do"
            raise Broken(BACK_EDGE, message, on=flow.start[header])
        if targets[0] == header:
            message = f"{name(header)} cannot be its own merge block"
            raise Broken(MERGE_BLOCK, message, on=flow.start[header])
        for target, role in zip(targets, ("merge block", "continue target"), strict=False):
            if not self._tree.dominates(header, target):
                message = f"the {role} {name(target)} can be reached without passing {name(header)}"
                raise Broken(MERGE_BLOCK, message, on=flow.start[target])
        for latch, target in zip(latches, targets[1:], strict=False):
            if not self._tree.dominates(target, latch):
                fault = f"can be reached without passing the continue target {name(target)}"
            elif latch != target and not flow.structural_post_dominators.dominates(latch, target):
                fault = f"is not on every path from the continue target {name(target)}"
            else:
                continue
            message = f"{name(latch)} branches back to the loop's header, but {fault}"
            raise Broken(BACK_EDGE, message, on=flow.start[latch])

    def _check_edges(self, constructs: Constructs[int]) -> None:
        v, flow = self._v, self._flow
        falls: dict[Construct[int], list[tuple[Construct[int], Construct[int]]]] = {}
        for label in filter(constructs.innermost.__contains__, flow.start):
            inner = constructs.innermost[label]
            if constructs.around[label].depth > v.options.max_control_flow_nesting_depth:
                limit = v.options.max_control_flow_nesting_depth
                message = f"control flow is nested deeper than the limit of {limit}"
                raise Broken(LIMIT, message, on=flow.start[label])
            for target in flow.successors[label]:
                begun = constructs.begun.get(target)
                if begun and begun.kind == inner.kind == CASE and begun.owner is inner.owner:
                    if label in flow.dominators.immediate:
                        falls.setdefault(inner.owner, []).append((inner, begun))
                elif not _may_branch(inner, target, begun, constructs.around[target]):
                    message = (
                        f"{v.name(label)} leaves the {inner.kind} at {v.name(inner.header)} for "
                        f"{v.name(target)}, which is neither its end nor a break or a continue"
                    )
                    raise Broken(CONSTRUCT_EXIT, message, on=flow.start[label])
        for construct in constructs.headed.values():
            if construct.kind == SWITCH:
                check_cases(v, flow, constructs, construct, falls.get(construct, []))


def _may_branch(
    inner: Construct[int], target: int, begun: Construct[int] | None, around: Construct[int]
) -> bool:
    loop = inner.loop
    if inner.continue_target == inner.header:
        return target in (inner.header, inner.merge)
    if inner.kind == CONTINUE and target == inner.owner.header:
        return True
    if begun:
        return begun.owner is (inner if begun.kind == CASE else loop)
    return (
        around is inner
        or target == inner.merge
        or (inner.breakable is not None and target == inner.breakable.merge)
        or (loop is not None and target == loop.merge)
    )


def _check_reconvergence(v: Validation, flow: Flow) -> None:
    joins = {target for header in flow.merge for target in flow.merge_targets(header)}
    joins.update(header for header in flow.merge if len(flow.merge_targets(header)) > 1)
    for index in flow.terminator.values():
        words = v.snapshot.words[index]
        if words[0] & 0xFFFF == OP.Switch:
            joins.update(branch_targets(v.snapshot, words))
        elif words[0] & 0xFFFF == OP.BranchConditional and words[2] == words[3]:
            message = f"both targets are {v.name(words[2])}, which maximal reconvergence forbids"
            raise Broken(RECONVERGENCE, message, at=3, on=index)
    for label, sources in flow.predecessors.items():
        if len(sources) > 1 and label not in joins:
            message = f"{len(sources)} blocks lead to {v.name(label)}, which is no place to join"
            raise Broken(RECONVERGENCE, message, on=flow.start[label])
