"""`compare_runs`. Each source in data/behaviour/ is compiled twice, the second time with -DNEW."""

import pickle
import re

import numpy as np
import pytest

import spvtables as spv
from tests.support import DATA, EXAMPLE_SHADERS

PAIRS = DATA / "behaviour"
SOURCES = sorted(each for each in PAIRS.iterdir() if each.suffix != ".spv")
AGREEING = ("No difference", "Nothing to compare", "a GPU may give other results")


def pair(name):
    return [spv.load(PAIRS / f"{name}.{age}.spv") for age in ("old", "new")]


def changed(module, old, new):
    text = spv.disassemble(module)
    assert old in text
    return spv.decode(spv.assemble(text.replace(old, new)))


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.stem)
def test_a_pair_gives_what_its_source_expects(source):
    expected = re.search("// expect: (.*)", source.read_text())[1]
    found = spv.compare_runs(*pair(source.stem), max_steps=2000)
    assert expected in str(found)
    assert found.same is bool(found) is (expected in AGREEING) is (found.difference is None)


def test_the_arguments_repeat_the_difference():
    old, new = pair("swapped-axes")
    first = spv.compare_runs(old, new).difference
    x, y = first.invocation
    assert spv.run(old, **first.arguments).outputs[0][y, x, 0] == first.old != first.new
    assert spv.run(new, **first.new_arguments).outputs[0][y, x, 0] == first.new
    assert f"uv = [{first.arguments['inputs'][0, 0][y, x, 0]!s}, " in str(first)


def test_the_seed_decides_the_inputs():
    values = [spv.compare_runs(*pair("slightly-wrong"), seed=x).difference.old for x in (1, 1, -2)]
    assert values[0] == values[1] != values[2]


def test_it_says_how_much_code_ran():
    whole, part = (spv.compare_runs(*[pair("magic-number")[0]] * 2, draws=x) for x in (None, 1))
    assert (whole.coverage, whole.new_coverage) == (1, 1) and whole.compared
    assert part.draws == 1 and 0.5 < part.coverage < 1 and not part.compared
    assert part.summary.startswith("Nothing to compare") and "100%" not in part.summary


def test_asking_for_more_draws_finds_no_less():
    assert not spv.compare_runs(*pair("lost-guard"), draws=7).same
    assert spv.compare_runs(*[pair("lost-guard")[0]] * 2, draws=7).draws == 7


def test_a_dispatch_that_the_shader_is_not_made_for_does_not_count():
    for_one_row = pair("lost-row")[1]
    found = spv.compare_runs(for_one_row, for_one_row)
    assert (found.draws, found.notes) == (6, ())


def test_a_given_constant_holds_for_every_draw():
    assert spv.compare_runs(*pair("specialised"), spec_constants={"fast": False}).same
    assert not spv.compare_runs(*pair("frozen"), spec_constants={3: 6}).same


def test_a_module_that_never_ends_is_refused():
    endless = pair("endless-in-new")[1]
    with pytest.raises(spv.SpirvError, match=r"ends on no draw:\nerror\[no-end\]"):
        spv.compare_runs(endless, endless, max_steps=50)


def with_entry_points(*entries):
    """Each is a stage, a name, and the number that it writes."""
    heads, modes, bodies = [], [], []
    for stage, name, number in entries:
        heads += [f'OpEntryPoint {stage} %{name} "{name}" %out']
        modes += [f"OpExecutionMode %{name} OriginUpperLeft"] * (stage == "Fragment")
        bodies += [
            f"%{name} = OpFunction %void None %fn %{name}_start = OpLabel OpStore %out %n{number} "
            "OpReturn OpFunctionEnd"
        ]
    return spv.assemble(f"""OpCapability Tessellation OpMemoryModel Logical GLSL450
        {" ".join(heads + modes)} OpDecorate %out Location 0
        %void = OpTypeVoid %fn = OpTypeFunction %void %f = OpTypeFloat 32
        %n1 = OpConstant %f 1 %n2 = OpConstant %f 2
        %p = OpTypePointer Output %f %out = OpVariable %p Output {" ".join(bodies)}""")


def test_every_entry_point_is_compared_or_named():
    vertex, hull = ("Vertex", "a", 1), ("TessellationEvaluation", "c", 1)
    old = with_entry_points(vertex, ("Fragment", "b", 1), hull)
    new = with_entry_points(("Fragment", "b", 2), vertex, hull)
    assert spv.compare_runs(old, new).summary.startswith("In 'b' (Fragment): ")
    assert spv.compare_runs(old, new, entry_point="a").same
    assert "'c' (TessellationEvaluation) cannot run" in str(spv.compare_runs(old, old))
    assert "lacks the entry point 'b'" in str(spv.compare_runs(old, with_entry_points(vertex)))
    assert spv.compare_runs(with_entry_points(vertex), with_entry_points(("Vertex", "z", 1))).same
    with pytest.raises(spv.SpirvError, match="cannot run 'c'"):
        spv.compare_runs(old, new, entry_point="c")


def test_an_error_says_which_module_is_invalid():
    old = spv.load(EXAMPLE_SHADERS / "scale.spv")
    with pytest.raises(spv.ValidationError, match="in the new module"):
        spv.compare_runs(old, changed(old, "OpFMul", "OpIMul"))


def test_a_block_too_large_to_make_up_is_refused():
    old = changed(pair("lost-buffer")[0], "ArrayStride 4", "ArrayStride 400000000")
    with pytest.raises(spv.SpirvError, match="cannot make up buffers of more than"):
        spv.compare_runs(old, old)


def test_a_result_pickles_and_escapes_its_html():
    old, new = (changed(each, '"r"', '"<b>"') for each in pair("group-id"))
    found = pickle.loads(pickle.dumps(spv.compare_runs(old, new)))
    assert (found.difference.output, found.difference.old, found.difference.new) == (
        "<b>[16]",
        16,
        0,
    )
    assert "<b>" not in found._repr_html_()
    assert np.prod(found.difference.arguments["groups"]) > 1


def test_a_shader_for_one_workgroup_gets_every_style_of_input():
    alone = spv.load(EXAMPLE_SHADERS / "steps.spv")
    found = spv.compare_runs(alone, alone, draws=3)
    assert (found.same, found.draws, found.notes) == (True, 3, ())
