"""`compare_runs` on real shaders: they equal their optimised twins, and differ from spoilt copies."""

import subprocess
from collections import Counter
from functools import cache

import spvtables as spv
from tests.conformance import reference

STAGES = (spv.ExecutionModel.Vertex, spv.ExecutionModel.Fragment, spv.ExecutionModel.GLCompute)
# The shares mean little for the project's few own shaders.
ENOUGH = 40
# Some shaders never end on made-up inputs, and the default waits seconds for each.
STEPS = 1000


@cache
def shaders():
    """The valid Vulkan modules that have a vertex, fragment or compute shader, each once."""
    found = {}
    for path in reference.inputs("*.spv") + reference.inputs("*.spvasm"):
        data = reference.binary_of(path)
        if data and data not in found and reference.is_valid(data, "--target-env", "vulkan1.4"):
            module = spv.decode(data)
            if any(each.model in STAGES for each in spv.reflect(module).entry_points):
                found[data] = path
    return {path: data for data, path in found.items()}


def optimised(data, *flags):
    command = [reference.tool("spirv-opt"), "-O", *flags, "-", "-o", "-"]
    done = subprocess.run(command, input=data, capture_output=True)
    return None if done.returncode or not reference.is_valid(done.stdout) else done.stdout


def spoilt(data):
    """None if there is no multiplication to spoil."""
    text = spv.disassemble(spv.decode(data))
    return spv.assemble(text.replace("= OpFMul ", "= OpFSub ")) if "= OpFMul " in text else None


@cache
def twins():
    """Each shader's comparison with its twin, or the error that refuses it."""
    found = {}
    for path, data in shaders().items():
        try:
            found[path] = spv.compare_runs(data, optimised(data) or data, max_steps=STEPS)
        except spv.SpirvError as error:
            found[path] = error
    return found


def that_run():
    return {path: x for path, x in twins().items() if isinstance(x, spv.RunComparison)}


def assert_share(what, passing, failing, least):
    total = passing + len(failing)
    print(f"\n{what}: {passing} of {total}", *failing, sep="\n")
    assert passing and (total < ENOUGH or passing >= least * total)


def test_nearly_all_run_and_the_rest_are_refused_by_name():
    refused = {path: str(x) for path, x in twins().items() if path not in that_run()}
    assert_share("run", len(that_run()), [f"{path}: {x}" for path, x in refused.items()], 0.95)
    causes = ("cannot run ", "cannot make up ", "ends on no draw")
    assert [text for text in refused.values() if not any(x in text for x in causes)] == []


def test_shaders_equal_their_optimised_twins():
    different = [f"{path}: {x.summary}" for path, x in that_run().items() if not x.same]
    assert_share("equal", len(that_run()) - len(different), different, 0.98)
    print(Counter("with values" if x.compared else "without" for x in that_run().values()))


def test_shaders_differ_from_copies_that_subtract_where_they_multiplied():
    copies = {path: spoilt(shaders()[path]) for path in that_run()}
    results = {
        path: spv.compare_runs(shaders()[path], x, max_steps=STEPS)
        for path, x in copies.items()
        if x
    }
    missed = [f"{path}: {x.summary}" for path, x in results.items() if x.same]
    assert_share("differ", len(results) - len(missed), missed, 0.8)
