"""Runs the compute cases of Vulkan's conformance suite that are among the inputs."""

import json

import numpy as np
import pytest

import spvtables as spv
from tests.conformance.reference import inputs

CASES = [each for each in inputs("*.json", own=False) if each.parent.name == "vulkan-cts"]


def dispatched(path, case, check):
    buffers = {name: bytes.fromhex(digits) for name, digits in case["buffers"].items()}
    for each in case["runs"]:
        module = spv.load(path.parent / each["module"])
        slots = {(resource.set, resource.binding) for resource in spv.reflect(module).resources}
        names = {(bound["set"], bound["binding"]): bound["buffer"] for bound in each["bindings"]}
        names = {slot: name for slot, name in names.items() if slot in slots}
        try:
            result = spv.run(
                module,
                {slot: buffers[name] for slot, name in names.items()},
                groups=each["groups"],
                entry_point=each["entry_point"],
                push_constants=buffers.get(each["push_constants"]),
                check=check,
            )
        except spv.RunError as error:
            # Some race on purpose, or write undefined values that they do not look at.
            kinds = {finding.kind for finding in error.findings}
            # Two write one element past their buffer, as their loops end a round late.
            kinds -= {"out-of-bounds"} if path.stem.startswith("opptrdiff") else set()
            assert check and kinds <= {"data-race", "undefined-result", "uninitialized"}, error
            result = error.result
        changed = {
            name: result[slot] for slot, name in names.items() if result[slot] != buffers[name]
        }
        buffers |= changed
    return buffers


@pytest.mark.parametrize("check", [False, True], ids=["plain", "checked"])
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, check):
    case = json.loads(path.read_text())
    buffers = dispatched(path, case, check)
    for expected in case["expect"]:
        data = buffers[expected["buffer"]]
        if "equals" in expected:
            assert data == buffers[expected["equals"]]
            continue
        found = [np.frombuffer(data, expected["type"], 1, at)[0] for at in expected["offsets"]]
        wanted = np.array(expected["values"]).astype(expected["type"])
        np.testing.assert_allclose(found, wanted, expected["relative"], expected["absolute"])
