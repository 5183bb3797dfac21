"""`compare_runs` on real shaders: they equal their optimised twins, and differ from spoilt copies."""

import subprocess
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


def is_share(what, total, failing, least):
    print(f"\n{what}: {total - len(failing)} of {total}", *failing, sep="\n")
    return total > len(failing) and (total < ENOUGH or total - len(failing) >= least * total)


def test_shaders_run_and_equal_their_twins_and_differ_from_spoilt_copies():
    """One test, since each part needs the first, and workers share nothing."""
    refused, twins, copies = [], {}, {}
    for path, data in shaders().items():
        try:
            twins[path] = spv.compare_runs(data, optimised(data) or data, max_steps=STEPS)
        except spv.SpirvError as error:
            refused.append(f"{path}: {error}")
            continue
        if copy := spoilt(data):
            copies[path] = spv.compare_runs(data, copy, max_steps=STEPS)
    different = [f"{path}: {each.summary}" for path, each in twins.items() if not each.same]
    missed = [f"{path}: {each.summary}" for path, each in copies.items() if each.same]
    print(f"\n{sum(not each.compared for each in twins.values())} write no defined value")
    shares = [
        is_share("run", len(shaders()), refused, 0.95),
        is_share("equal their twins", len(twins), different, 0.98),
        is_share("differ from their copies", len(copies), missed, 0.8),
    ]
    assert shares == [True] * 3
    causes = ("cannot run ", "cannot make up ", "ends on no draw")
    assert [text for text in refused if not any(each in text for each in causes)] == []
