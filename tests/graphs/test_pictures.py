import html
import re
from xml.etree import ElementTree

import pytest

import spvtables as spv
from spvtables._core.errors import printable
from tests.support import EXAMPLE_SHADERS
from tests.support.pictures import HOSTILE_NAMES, module_from, module_named, seeded_module

STEPS = EXAMPLE_SHADERS / "steps.spv"


def boxes_around(text, opening, closing):
    """For each block, the headers of the boxes that it stands in, from the outside."""
    found, around = {}, []
    for line in map(str.strip, text.splitlines()):
        if box := re.match(rf"{opening}f0(?:_c(\d+))?", line):
            around.append(box[1])
        elif line == closing and around:
            around.pop()
        elif node := re.match(r"f0_b(\d+) ?\[", line):
            found[int(node[1])] = list(map(int, around[1:]))
    return found


@pytest.mark.parametrize("seed", range(12))
def test_boxes_nest_as_constructs_do_and_arrows_are_the_branches(seed):
    flow = spv.control_flow(seeded_module(seed), "main")
    expected = {
        label: [each.header for each in flow.constructs if label in flow.blocks_in(each)]
        for label in flow.blocks
    }
    dot, mermaid = flow.to_dot(), flow.to_mermaid()
    assert boxes_around(dot, "subgraph cluster_", "}") == expected
    assert boxes_around(mermaid, "subgraph ", "end") == expected
    branches = sorted({(str(each.source), str(each.target)) for each in flow.edges})
    assert sorted(re.findall(r"f0_b(\d+) -> f0_b(\d+) (?!.*dashed)", dot)) == branches
    assert sorted(re.findall(r"f0_b(\d+) (?:-->|==>)(?:\|.*\|)? f0_b(\d+)", mermaid)) == branches


def test_arrows_carry_their_conditions():
    module = spv.load(STEPS)
    flow = spv.control_flow(module, "main")
    for edge in flow.edges:
        (line,) = re.findall(rf"f0_b{edge.source} -> f0_b{edge.target} .*", flow.to_dot())
        assert re.findall(r'label="(\w+)"', line) == [edge.kind] * (edge.kind != "branch")
        assert ("penwidth" in line) == (edge.source == flow.loops[0].continue_target)
    cases = " ".join(f"{value} %end" for value in range(9))
    module = module_from(f"OpSwitch %int_1 %end {cases}", "%end = OpLabel", "OpReturn")
    assert '|"default, 0, 1, 2, 3, 4 and 4 more"|' in spv.control_flow(module, "main").to_mermaid()


def test_a_merge_block_stands_below_its_construct():
    flow = spv.control_flow(spv.load(STEPS), "main")
    (selection,) = flow.selections
    assert re.search(rf"b{selection.header} -> f0_b{selection.merge} .*minlen=2", flow.to_dot())


def test_a_block_shows_its_instructions_under_their_source_lines():
    module = spv.load(STEPS)
    text = html.unescape(spv.control_flow(module, "main").to_dot())
    for block in module.functions()[0].blocks:
        for each in block.instructions[1:]:
            assert (f"{module.format(each)}<BR/>" in text) == (each.opcode != spv.Op.Line)
    assert "; steps.comp:13: if (steps == 1000) break;" in text


def test_a_long_block_loses_its_middle():
    module = module_from(*(f"%v{at} = OpCopyObject %int %int_1" for at in range(9)), "OpReturn")
    flow = spv.control_flow(module, "main")
    lines = flow.to_mermaid(max_lines=4).split("<br/>")[1:]
    assert (len(lines), lines[2], lines[4][:8]) == (5, "#59; ... 6 more", "OpReturn")
    assert "more" not in flow.to_mermaid(max_lines=10)
    assert "Op" not in flow.to_dot(max_lines=0)
    with pytest.raises(spv.SpirvError, match="cannot be negative"):
        flow.to_dot(max_lines=-1)


@pytest.mark.parametrize("name", HOSTILE_NAMES, ids=ascii)
def test_names_stay_text(name):
    module = module_named(name)
    flow, calls = spv.control_flow(module, name), spv.call_graph(module)

    (table,) = re.findall(r"\[label=<(.*)>\];", calls.to_dot())
    (title,) = ElementTree.fromstring(table).iter("B")
    assert title.text == printable(name).replace("\\", "\\\\")
    plain = spv.control_flow(module_named("plain"), "plain")
    for mark in '<>"\n':
        assert flow.to_dot().count(mark) == plain.to_dot().count(mark)
        assert flow.to_mermaid().count(mark) == plain.to_mermaid().count(mark)

    (title,) = re.findall(r"<b>(.*)</b>", calls.to_mermaid())
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), title) == printable(name)
    assert not re.search(r"[`$*&\\:]|%%|direction ", title)
