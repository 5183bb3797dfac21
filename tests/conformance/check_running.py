"""`run` gives lavapipe's results, on real compute shaders and on random ones."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pytest

import spvtables as spv
from spvtables._diff.behaviour.bindings import is_buffer
from spvtables._diff.behaviour.draws import Draw
from spvtables._diff.behaviour.numbers import STYLES, Constants, Numbers
from spvtables._diff.behaviour.sides import Side, Subject
from spvtables._diff.behaviour.trials import Trial
from spvtables._ir.lower import lower
from tests.conformance import lavapipe, slang
from tests.conformance.check_behaviour import optimised, shaders
from tests.support import DATA
from tests.support.random_programs import SUBGROUP_SIZE, RandomProgram

PROGRAMS, IN_ONE_TEST = 200, 50
DRAWS = 3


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
            draw = Draw(ours, theirs, Numbers(0, number, Constants.of([program])), 1, number == 1)
            trial = Trial(ours, theirs, draw, 1000, lavapipe.subgroup_size())
            if trial.compared and not trial.faults:
                yield entry.name, trial


def is_accepted(data, entry_point, device):
    """The device lacks some extensions, and its compiler refuses a few odd modules."""
    device.messages.clear()
    with device.scope(), suppress(lavapipe.vk.VkErrorUnknown):
        stage = lavapipe.Stage(data, "compute", entry_point, {})
        return lavapipe.compute_pipeline(device, stage) and not device.messages
    return False


def test_compute_shaders_give_the_device_s_results():
    compared, refused, different = set(), [], {}
    # These others need extensions of the instance.
    extensions = [
        x for x in lavapipe.extensions() if not re.search("swapchain|marker|present|hdr", x)
    ]
    with lavapipe.Device(lavapipe.features(), extensions, validation=True) as strict:
        for path, data in shaders().items():
            try:
                trials = list(islice(trials_of(data), DRAWS))
            except spv.SpirvError:
                continue  # check_behaviour.py counts these.
            if trials and not is_accepted(data, trials[0][0], strict):
                refused.append(path.name)
                continue
            for _, trial in trials:
                compared.add(path)
                if difference := trial.compare()[1]:
                    different[path.name] = difference.message
    print(f"\n{len(compared)} shaders were compared, and the device refused {refused}")
    assert compared and different == {}


def from_glslang(source):
    return lavapipe.compile_glsl(
        source.replace('[shader("compute")]', ""), "comp", "-D", "-e", "main"
    )


SOURCES = sorted((DATA / "compilers").iterdir())


@pytest.mark.parametrize(
    ("path", "compiler"),
    [(each, slang.compile_slang) for each in SOURCES]
    + [(each, from_glslang) for each in SOURCES if each.suffix == ".hlsl"],
    ids=lambda each: getattr(each, "stem", None),
)
def test_what_other_compilers_make_gives_the_device_s_results(path, compiler):
    trials = [trial for _, trial in trials_of(compiler(path.read_text()))]
    assert [str(x) for trial in trials for x in (*trial.findings, trial.compare()[1]) if x] == []
    assert len(trials) == len(STYLES)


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
