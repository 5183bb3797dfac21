import random

import pytest

import spvtables as spv
from tests.support import SHADERS, control_flow, fuzz_targets
from tests.support.large_valid_inputs import VALIDATED, validate
from tests.support.mutator import Mutator
from tests.support.rule_cases import VALID_FILES, valid_module
from tests.support.short_form import completed

DEEPER_THAN_PYTHON_RECURSES = 1500


@pytest.mark.parametrize("name", VALIDATED)
def test_large_modules_need_no_recursion(name):
    size = DEEPER_THAN_PYTHON_RECURSES * (4 if name == "nested_loops" else 1)
    report = validate(VALIDATED[name][0](size))
    assert (report.ok, report.unchecked) == (name != "many_problems", [])


@pytest.mark.parametrize("seed", range(4))
def test_mutants_get_a_report(seed):
    chance, refused = random.Random(seed), 0
    modules = [path.read_bytes() for path in chance.sample(SHADERS, 2)]
    modules += [valid_module(path)[0] for path in chance.sample(VALID_FILES, 6)]
    for mutator in map(Mutator, modules):
        for _ in range(10):
            refused += not fuzz_targets.validator(mutator.mutant(chance)[0]).ok
    assert refused > 30


def test_generated_control_flow_is_judged_by_its_structure():
    def rules(lines):
        report = spv.validate(spv.assemble(completed(lines), target_env="spv1.5"))
        return {problem.rule for problem in report.problems}

    chance = random.Random(0)
    bodies = [control_flow.structured(chance, depth=2) for _ in range(200)]
    assert [each for each in bodies if rules(each)] == []
    broken = set().union(*(rules(control_flow.disturbed(chance, each, 2)) for each in bodies))
    assert {"back-edge", "construct-exit", "merge-block", "unstructured-branch"} <= broken
