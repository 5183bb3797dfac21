import pytest

import spvtables as spv
from tests.support import module_of

CALLS = {1: [2, 3, 2, 99], 2: [3], 3: [], 4: [5], 5: [4, 3], 6: [6]}


@pytest.fixture
def graph():
    lines = ['OpEntryPoint GLCompute %1 "start"', 'OpEntryPoint Vertex %98 "lost"', 'OpName %2 "f"']
    for function, callees in CALLS.items():
        lines += [f"%{function} = OpFunction %90 None %91", f"%label{function} = OpLabel"]
        lines += [f"%c{function}_{at} = OpFunctionCall %90 %{id}" for at, id in enumerate(callees)]
        lines += ["OpReturn", "OpFunctionEnd"]
    return spv.call_graph(module_of("\n".join(lines)))


def test_who_calls_whom(graph):
    assert graph.functions == tuple(CALLS)
    assert graph.entry_points == (("start", 1),)
    assert (graph.callees(1), graph.callers(3), graph.callers(1)) == ([2, 3], [1, 2, 5], [])
    assert graph.reachable_from(4) == [4, 5, 3]
    assert list(filter(graph.is_reachable, graph.functions)) == [1, 2, 3]
    assert list(filter(graph.is_recursive, graph.functions)) == [4, 5, 6]
    assert list(map(graph.name_of, (1, 2, 3))) == ["start", "f", "%3"]
    with pytest.raises(spv.SpirvError, match="%99 is not a function of this module"):
        graph.callers(99)


def test_the_order_has_callees_first(graph):
    assert sorted(graph.order) == sorted(CALLS)
    for caller, callee in [(1, 2), (2, 3), (4, 3), (5, 3)]:
        assert graph.order.index(callee) < graph.order.index(caller)


def test_the_picture_marks_entry_points_and_unused_functions(graph):
    lines = [line.strip() for line in graph.to_mermaid().splitlines()]
    assert 'f1["<b>start</b> entry point"]:::entry' in lines
    assert 'f6["<b>%6</b> unused, recursive"]:::unreached' in lines
    assert [line for line in lines if "-->" in line] == [f"f{a} --> f{b}" for a, b in graph.calls]
