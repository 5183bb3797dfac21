"""`edit.optimize` on what a compiler wrote."""

import pytest

import spvtables as spv
from spvtables import Op, edit
from spvtables._ir.lower import lower
from tests.support import DATA, ROOT, module_of, run_python
from tests.support.large_programs import PROGRAMS

FOLDER = DATA / "optimize"
SHADERS = sorted(FOLDER.rglob("*.spv"))


def variant(name, constants=None, **options):
    module = spv.load(FOLDER / name)
    if constants is not None:
        edit.freeze_spec_constants(module, constants)
    edit.optimize(module, **options)
    spv.validate(module, target_env="vulkan1.2").check()
    return module


def names(things):
    return [each.name for each in things]


def calls_of(module, name):
    return [each for each in module if each.ext and each.ext.name == name]


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.stem)
def test_a_shader_shrinks_and_does_the_same(path):
    old, new = spv.load(path), variant(path)
    assert len(new) < len(old)
    comparison = spv.compare_runs(old, new, draws=2)
    assert comparison.same and comparison.compared, comparison.summary
    before, after = spv.reflect(old), spv.reflect(new)
    assert names(before.spec_constants) == names(after.spec_constants)
    for side in ("inputs", "outputs"):
        lists = [names(getattr(each.entry_points[0], side)) for each in (before, after)]
        assert lists[0] == lists[1]


def test_a_frozen_variant_loses_its_branch_and_its_texture():
    module = variant("shaders/variant.spv", {})
    assert names(spv.reflect(module).resources) == ["base"]
    assert not module.find(Op.Branch, Op.BranchConditional)


def test_resources_stay_on_request_and_while_a_constant_can_be_set():
    for module in (
        variant("shaders/variant.spv", {}, keep_resources=True),
        variant("shaders/variant.spv"),
    ):
        assert names(spv.reflect(module).resources) == ["base", "detail"]


def test_a_texture_goes_with_the_loops_whose_result_is_dropped():
    module = variant("shaders/lights.spv", {0: False, 1: False})
    assert names(spv.reflect(module).resources) == ["scene", "albedo_map"]
    assert len(module.find(Op.LoopMerge)) == 1


def test_what_is_asked_of_an_instruction_stays():
    module = variant("shaders/edges.spv")

    def has(instruction, kind):
        return kind in [each.decoration for each in module.decorations(instruction.result)]

    (sampled,) = module.find(Op.SampledImage)
    assert has(module.definition(sampled.operands[0]), spv.Decoration.NonUniform)
    assert all(has(each, spv.Decoration.NoContraction) for each in module.find(Op.FMul, Op.FAdd))
    order = [each.opcode for each in module.find(Op.DPdx, Op.Kill, Op.FunctionCall)]
    assert order == [Op.DPdx, Op.Kill]


@pytest.mark.parametrize("name", ["traced.spv", "traced-lines.spv"])
def test_inlined_code_keeps_its_lines(name):
    module = variant(name, {})
    code = module.find(Op.Load, Op.UGreaterThan, Op.IMul, Op.IAdd, Op.Store)
    assert [spv.source_of(module, each).line for each in code] == [16, 18, 7, 12, 22]
    assert len(spv.reflect(module).resources) == 1


def test_a_debugger_can_follow_variables_and_inlined_calls():
    module = variant("traced.spv", {})

    def argument(call, at):
        return module.definition(call.operands[2 + at])

    values = {}
    for call in calls_of(module, "DebugValue"):
        name = argument(argument(call, 0), 0).operands[0]
        values.setdefault(name, []).append(argument(call, 1).opcode)
    assert values["total"][:3] == [Op.Load, Op.IAdd, Op.Phi]
    assert (values["twice"], values["idle"]) == ([Op.IMul], [Op.Undef])

    (product,) = module.find(Op.IMul)
    scopes = [e for e in calls_of(module, "DebugScope") if module.index(e) < module.index(product)]
    inner = argument(scopes[-1], 1)
    assert [argument(each, 0).operands[0] for each in (inner, argument(inner, 2))] == [12, 19]


def test_the_bytes_do_not_depend_on_the_process():
    script = f"""if True:
        import sys, spvtables as spv
        from spvtables import edit
        for path in {list(map(str, SHADERS))!r}[::-1]:
            edit.optimize(module := spv.load(path))
            print(spv.encode(module).hex())"""
    printed = run_python("-c", script, text=True).stdout.split()
    assert printed[::-1] == [spv.encode(variant(path)).hex() for path in SHADERS]


def test_an_invalid_module_is_refused_and_left_alone():
    module = module_of((ROOT / "examples/shaders/mistake.spvasm").read_text())
    before = spv.encode(module)
    with pytest.raises(spv.EditError, match="only a valid module can be optimised: error"):
        edit.optimize(module)
    assert spv.encode(module) == before


@pytest.mark.parametrize("make", PROGRAMS, ids=lambda make: make.__name__)
def test_no_shape_of_program_grows(make):
    old = spv.decode(make(8))
    edit.optimize(new := old.copy())
    assert len(new) <= len(old)
    for word in (0, 3, 1000):
        given = {(0, 0): word.to_bytes(4, "little")}
        assert spv.run(new, given)[0, 0] == spv.run(old, given)[0, 0]


def test_a_kernel_keeps_its_interface():
    module = spv.load(DATA / "shaders" / "kernel.spv")
    parameters = len(module.find(Op.FunctionParameter))
    edit.optimize(module)
    spv.validate(module).check()
    assert len(module.find(Op.FunctionParameter)) == parameters > 0


def test_ids_are_counted_anew_when_they_run_out():
    module = spv.load(FOLDER / "shaders" / "scan.spv")
    module.header = module.header.replace(bound=0x3FFFFF)
    edit.optimize(module)
    spv.validate(module).check()


def test_images_and_samplers_are_loaded_in_the_blocks_that_use_them():
    (function,) = lower(variant("handles.spv")).functions
    kinds = Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage
    handles = [node for node in function.instructions if node.type.opcode in kinds]
    assert len({node.block for node in handles}) > 1
    for node in handles:
        assert {user.block for user in node.users} == {node.block}


def test_functions_that_return_from_loops_and_switches_give_up_their_variables():
    module = variant("returns.spv")
    assert not module.find(Op.FunctionCall)
    assert len(module.find(Op.Store)) == 1
