import dataclasses
import pickle

import pytest

import spvtables as spv
from tests.support import EXAMPLE_SHADERS, module_of
from tests.support.pictures import module_from, nested_selections, seeded_module

STEPS = EXAMPLE_SHADERS / "steps.spv"


def edges_by_hand(module):
    """Read from the operands alone: whichever of a terminator's ids are labels."""
    blocks = module.functions()[0].blocks
    labels = {block.id for block in blocks}
    return {
        block.id: list(dict.fromkeys(id for id in block.terminator.ids if id in labels))
        for block in blocks
    }


def reached(edges, start, without=None):
    found, waiting = set(), [start]
    while waiting:
        if (node := waiting.pop()) not in found and node != without:
            found.add(node)
            waiting += edges[node]
    return found


def nearest(label, holds):
    """Of the other blocks that hold over `label`, the one over which all the rest hold."""
    others = {a for a, b in holds if b == label != a}
    return next((b for b in others if all((a, b) in holds for a in others)), None)


def seeded(changes):
    for seed in range(25):
        module = seeded_module(seed, changes)
        yield spv.control_flow(module, "main"), edges_by_hand(module)


@pytest.mark.parametrize("changes", [0, 2, 8])
def test_dominance_follows_its_definition(changes):
    for flow, edges in seeded(changes):
        reachable = reached(edges, flow.entry)
        holds = {
            (a, b) for a in edges for b in reachable - reached(edges, flow.entry, without=a) | {a}
        }
        assert {(a, b) for a in edges for b in edges if flow.dominates(a, b)} == holds
        assert sorted(flow.order) == sorted(reachable)
        assert all(flow.order.index(a) < flow.order.index(b) for a, b in holds if a != b)
        for label in edges:
            assert flow.successors(label) == edges[label]
            assert flow.predecessors(label) == [each for each in edges if label in edges[each]]
            assert flow.is_reachable(label) == (label in reachable)
            assert flow.immediate_dominator(label) == nearest(label, holds)


@pytest.mark.parametrize("changes", [0, 2, 8])
def test_post_dominance_follows_its_definition(changes):
    for flow, edges in seeded(changes):
        exits = {label for label in edges if not edges[label]}
        leaving = {label for label in edges if exits & reached(edges, label)}
        holds = {
            (a, b)
            for a in edges
            for b in edges
            if a == b or (b in leaving and not exits & reached(edges, b, without=a))
        }
        assert {(a, b) for a in edges for b in edges if flow.post_dominates(a, b)} == holds
        assert set(flow.exits) == exits
        for label in edges:
            assert flow.immediate_post_dominator(label) == nearest(label, holds)


def test_a_construct_is_what_its_header_dominates_and_its_merge_block_does_not():
    for seed in range(40):
        module = seeded_module(seed)
        flow, edges = spv.control_flow(module, "main"), edges_by_hand(module)
        declared = {}
        for block in module.functions()[0].blocks:
            if block.instructions[1:-1] and "Merge" in block.instructions[-2].opcode.name:
                declared[block.id] = block.instructions[-2].ids
                edges[block.id] += declared[block.id]
        reachable = reached(edges, flow.entry)
        assert {each.header for each in flow.constructs} == declared.keys() & reachable
        for each in flow.constructs:
            named = (each.merge, each.continue_target)[: 1 + (each.kind == "loop")]
            assert named == tuple(declared[each.header])
            before_merge = reached(edges, flow.entry, without=each.merge)
            inside = before_merge - reached(edges, flow.entry, without=each.header)
            assert set(flow.blocks_in(each)) == inside
            assert flow.construct_of(each.header) == each


def test_a_real_loop_and_switch():
    module = spv.load(STEPS)
    flow = spv.control_flow(module, "main")
    (loop,), (selection,) = flow.loops, flow.selections
    assert (selection.kind, selection.parent, loop.parent) == ("selection", loop.header, None)
    assert flow.predecessors(loop.header) == [flow.entry, loop.continue_target]
    assert flow.construct_of(loop.continue_target) == loop
    assert flow.construct_of(loop.merge) is None
    branch = next(each for each in module.functions()[0].blocks if each.id == selection.header)
    assert [(each.kind, each.target) for each in flow.edges if each.source == branch.id] == list(
        zip(["true", "false"], branch.terminator.ids[1:], strict=True)
    )
    switch = spv.control_flow(module, "next")
    assert [(each.kind, each.value) for each in switch.edges] == [("default", None), ("case", 0)]
    assert not switch.is_reachable(switch.constructs[0].merge)


def test_cases_keep_their_sign_and_width():
    module = module_from(
        "OpSelectionMerge %end None",
        "OpSwitch %long_1 %end -1 %end 5000000000 %end",
        "%end = OpLabel",
        "OpReturn",
    )
    flow = spv.control_flow(module, "main")
    assert [each.value for each in flow.edges] == [None, -1, 5_000_000_000]
    assert flow.successors(flow.entry) == [flow.blocks[1]]


def test_what_is_wrong_in_a_function_is_left_out():
    module = module_of("""
        %1 = OpFunction %90 None %91
        %2 = OpLabel
             OpSelectionMerge %92 None
             OpBranchConditional %93 %3 %6
        %3 = OpLabel
        %3 = OpLabel
             OpBranch %2
        %5 = OpFunction %90 None %91
        %6 = OpLabel
        """)
    flow = spv.control_flow(module, 1)
    assert (flow.blocks, flow.edges) == ((2, 3), (spv.FlowEdge(2, 3, "true"),))
    assert flow.constructs == (spv.Construct("selection", 2, 92),)
    assert spv.control_flow(module, 5).exits == [6]


def test_a_declaration_has_no_blocks():
    flow = spv.control_flow(module_of("%1 = OpFunction %2 None %3\nOpFunctionEnd"), 1)
    assert (flow.entry, flow.blocks, flow.order, flow.exits) == (None, (), [], [])
    assert "declaration" in flow.to_dot()
    for ask in (flow.is_reachable, flow.immediate_dominator, flow.successors):
        with pytest.raises(spv.SpirvError, match="%7 is not a block of this function"):
            ask(7)


def test_a_result_is_frozen_pickles_and_outlives_edits():
    module = spv.load(STEPS)
    flow, calls = spv.control_flow(module, "main"), spv.call_graph(module)
    drawn = flow.to_dot(), calls.to_dot()
    module.clear()
    for result, text in zip((flow, calls), drawn, strict=True):
        stored = pickle.dumps(result)
        assert b"spvtables._" not in stored
        twin = pickle.loads(stored)
        assert (twin, hash(twin), twin.to_dot()) == (result, hash(result), text)
    with pytest.raises(dataclasses.FrozenInstanceError):
        flow.blocks = ()
    flow.successors(flow.entry).clear()
    assert flow.successors(flow.entry)


def test_deep_nesting_needs_no_recursion():
    flow = spv.control_flow(nested_selections(1500), "main")
    assert len(flow.blocks_in(flow.constructs[0])) == 3000
    assert flow.immediate_post_dominator(flow.entry) == flow.blocks[-1]
    assert flow.to_dot().count("subgraph") == flow.to_mermaid().count("subgraph") == 33


OVERLOADS = """
    OpEntryPoint GLCompute %1 "start"
    OpName %1 "main"
    OpName %2 "mix(f1;"
    OpName %3 "mix(i1;"
    OpName %4 "light(f1;"
""" + "".join(f"%{id} = OpFunction %8 None %9\nOpFunctionEnd\n" for id in range(1, 6))


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("start", 1),
        ("main", 1),
        ("%main", 1),
        ("mix(i1;", 3),
        ("mix_f1_", 2),
        ("light", 4),
        ("%4", 4),
        ("5", 5),
    ],
)
def test_a_function_is_found_by_any_of_its_names(name, id):
    assert spv.control_flow(module_of(OVERLOADS), name).function == id


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mix", "2 functions are named 'mix'; choose %mix_f1_ or %mix_i1_"),
        ("lihgt", "no function is named 'lihgt'; did you mean light"),
        ("zzz", "no function is named 'zzz'; choose main or mix or light or %5"),
        (8, "%8 is not a function"),
    ],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(spv.SpirvError, match=message):
        spv.control_flow(module_of(OVERLOADS), name)
