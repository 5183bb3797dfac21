"""What is optimised stays valid for spirv-val, and computes the same for `run` and for lavapipe."""

import json
import random

import numpy
import pytest

import spvtables as spv
from spvtables import edit
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from spvtables._optimize.driver import PASSES, optimize_program
from tests.conformance import lavapipe, random_glsl, reference
from tests.conformance.check_behaviour import shaders
from tests.conformance.check_cts import CASES
from tests.support import pass_cases
from tests.support.random_flow import random_flow
from tests.support.random_programs import RandomProgram

MODULES = reference.inputs("*.spv") + reference.inputs("*.spvasm")
VULKAN = ("--target-env", "vulkan1.4")


def optimized(data):
    edit.optimize(module := spv.decode(data))
    return spv.encode(module)


@pytest.mark.parametrize("path", MODULES, ids=str)
def test_a_module_stays_valid_after_each_pass_and_after_all(path):
    data = reference.binary_of(path)
    flags = VULKAN if data and reference.is_valid(data, *VULKAN) else ()
    if not (flags or (data and reference.is_valid(data))):
        pytest.skip("the module is not valid")
    module, results = spv.decode(data), {optimized(data): "all"}
    for name in PASSES:
        optimize_program(program := lower(module), passes=[name])
        results.setdefault(spv.encode(lift(program)), name)
    results.pop(data, None)
    assert [name for each, name in results.items() if not reference.is_valid(each, *flags)] == []


def test_no_shader_that_runs_behaves_differently():
    compared, different = 0, []
    for path, data in shaders().items():
        new = optimized(data)
        try:
            comparison = spv.compare_runs(data, new, draws=2)
        except spv.SpirvError:
            # The original must be what cannot run.
            with pytest.raises(spv.SpirvError):
                spv.compare_runs(data, data, draws=2)
            continue
        compared += comparison.compared > 0
        different += [] if comparison.same else [f"{path}: {comparison.summary}"]
    print(f"\n{compared} of {len(shaders())} shaders gave values to compare")
    assert compared and different == []


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_conformance_case_gives_what_it_expects_on_lavapipe(path):
    case = json.loads(path.read_text())
    buffers = {name: bytes.fromhex(digits) for name, digits in case["buffers"].items()}
    for run in case["runs"]:
        code = optimized((path.parent / run["module"]).read_bytes())
        slots = {(each.set, each.binding) for each in spv.reflect(spv.decode(code)).resources}
        names = {(each["set"], each["binding"]): each["buffer"] for each in run["bindings"]}
        given = {slot: buffers[name] for slot, name in names.items() if slot in slots}
        pushed = buffers.get(run["push_constants"])
        done = lavapipe.dispatch(code, given, run["groups"], pushed, None, run["entry_point"])
        buffers |= {names[slot]: done[slot] for slot in given if done[slot] != given[slot]}
    for expected in case["expect"]:
        data = buffers[expected["buffer"]]
        if "equals" in expected:
            assert data == buffers[expected["equals"]]
        else:
            found = [
                numpy.frombuffer(data, expected["type"], 1, at)[0] for at in expected["offsets"]
            ]
            wanted = numpy.array(expected["values"]).astype(expected["type"])
            numpy.testing.assert_allclose(found, wanted, expected["relative"], expected["absolute"])


def assert_same_on_lavapipe(code, given, groups=1):
    new = optimized(code)
    assert reference.is_valid(new, *VULKAN, "--scalar-block-layout")
    kept = {(each.set, each.binding) for each in spv.reflect(spv.decode(new)).resources}
    before = lavapipe.dispatch(code, given, groups)
    done = lavapipe.dispatch(new, {slot: given[slot] for slot in kept}, groups)
    after = given | {slot: done[slot] for slot in kept}
    assert after == {slot: before[slot] for slot in given}


@pytest.mark.parametrize("seed", range(16))
def test_a_random_program_gives_the_same_on_lavapipe(seed):
    program = RandomProgram(seed)
    code = lavapipe.compile_glsl(program.source)
    assert_same_on_lavapipe(code, program.buffers(code), program.groups)


@pytest.mark.parametrize("seed", range(16))
def test_random_glsl_gives_the_same_on_lavapipe(seed):
    flags = ["-gVS"] * (seed % 6 == 5)
    code = lavapipe.compile_glsl(random_glsl.random_shader(seed), "comp", *flags)
    if seed % 2:
        edit.freeze_spec_constants(module := spv.decode(code), {0: seed % 4 == 1, 1: seed % 3})
        code = spv.encode(module)
    data = random.Random(seed).randbytes(640)
    assert_same_on_lavapipe(code, {(0, 0): data[:512], (0, 1): data[512:]})


def test_random_flow_stays_valid():
    modules = (spv.encode(random_flow(random.Random(seed))) for seed in range(100))
    valid = {at: each for at, each in enumerate(modules) if reference.is_valid(each)}
    assert len(valid) > 80
    assert [at for at, each in valid.items() if not reference.is_valid(optimized(each))] == []


@pytest.mark.parametrize("path", pass_cases.FILES, ids=lambda path: path.stem)
def test_the_stored_cases_are_valid(path):
    for case in pass_cases.cases_in(path):
        assert reference.is_valid(spv.encode(case.before())), case
        assert reference.is_valid(spv.encode(case.optimized())), case
