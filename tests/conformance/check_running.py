"""`run` gives lavapipe's results, on real compute shaders and on random ones."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import spvtables as spv
from spvtables._diff.behaviour.bindings import is_buffer
from spvtables._diff.behaviour.draws import Draw
from spvtables._diff.behaviour.numbers import STYLES, Constants, Numbers
from spvtables._diff.behaviour.sides import Side, Subject
from spvtables._diff.behaviour.trials import Trial
from spvtables._ir.lower import lower
from tests.conformance import lavapipe
from tests.conformance.check_behaviour import optimised, shaders
from tests.support.random_programs import SUBGROUP_SIZE, RandomProgram

PROGRAMS, IN_ONE_TEST = 240, 20


class OnDevice(Side):
    """The same module, as lavapipe runs it."""

    def run(self, arguments, **options):
        given = [arguments.get(x) for x in ("resources", "groups", "push_constants")]
        done = lavapipe.dispatch(spv.encode(self.module), *given, entry_point=self.entry.name)
        found = spv.Keyed("resource", [([slot], done[slot]) for slot in given[0]])
        return spv.RunResult(found, spv.Keyed("output", [])), []


def trials_of(data):
    """The draws on which a shader that works on bound buffers has no fault, and writes."""
    module = spv.decode(data)
    program = lower(module)
    for entry in spv.reflect(module).entry_points:
        subject = Subject("old", module, program, entry)
        ours, theirs = Side(subject, {}), OnDevice(subject, {})
        resources = ours.interface.resources
        if entry.model != spv.ExecutionModel.GLCompute or ours.has_addresses:
            continue
        if not all(map(is_buffer, resources)) or not any(each.writes for each in resources):
            continue
        for number in range(len(STYLES)):
            draw = Draw(ours, theirs, Numbers(0, number, Constants.of([program])), 1)
            trial = Trial(ours, theirs, draw, 1000, lavapipe.subgroup_size())
            if trial.compared and not trial.faults:
                yield trial


def is_accepted(data, device):
    device.messages.clear()
    with device.scope():
        return lavapipe.shader_module(device, data) and not device.messages


def test_compute_shaders_give_the_device_s_results():
    compared, different = set(), {}
    with lavapipe.Device(validation=True) as strict:
        for path, data in shaders().items():
            try:
                trials = list(trials_of(data))
            except spv.SpirvError:
                continue  # check_behaviour.py counts these.
            for trial in trials if trials and is_accepted(data, strict) else ():
                compared.add(path)
                if difference := trial.compare()[1]:
                    different[path.name] = difference.message
    print(f"\n{len(compared)} shaders were compared")
    assert compared and different == {}


def compiled(seed):
    program = RandomProgram(seed)
    code = lavapipe.compile_glsl(program.source)
    return seed, program, code, optimised(code, "--preserve-bindings")


@pytest.mark.parametrize("first", range(0, PROGRAMS, IN_ONE_TEST))
def test_random_programs_give_the_device_s_bytes_and_no_finding(first):
    assert lavapipe.subgroup_size() == SUBGROUP_SIZE
    different = []
    with ThreadPoolExecutor(1) as compiler:
        for seed, program, code, twin in compiler.map(compiled, range(first, first + IN_ONE_TEST)):
            given = program.buffers(code)
            expected = lavapipe.dispatch(code, given, program.groups)
            assert expected[0, 3] != given[0, 3]
            for form, each in (("plain", code), ("optimised", twin)):
                result = spv.run(each, given, groups=program.groups, subgroup_size=SUBGROUP_SIZE)
                different += [(seed, form, x) for x in given if result[x] != expected[x]]
    assert different == []
