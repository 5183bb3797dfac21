"""The validator against spirv-val: on real modules, stored cases, and seeded mutants."""

import os
import random

import pytest

import spvtables as spv
from tests.conformance import agreement, reference
from tests.support import control_flow
from tests.support.rule_cases import RULE_FILES, cases_in
from tests.support.short_form import completed

REAL = reference.inputs("*.spv") + reference.inputs("*.spvasm")
SEED = int(os.environ.get("SPVTABLES_SEED", "1"))
MUTANTS = 6000
MUSTS = {
    "valid, accepted": 0.995,
    "refused": 0.99,
    "refused by Vulkan only": 0.97,
    "refused, by kind of message": 0.85,
    "same instruction": 0.90,
}


def assert_musts(done, names=MUSTS):
    figures = agreement.figures(done)
    missed = {name: figures[name] for name in names if figures[name][0] < MUSTS[name]}
    assert not missed, (f"seed {SEED}", list(agreement.disagreements(done))[:20])


def test_real_modules_get_the_same_verdict():
    # The reference misreads the strings of a big-endian module.
    modules = [each[:2] for each in agreement.seeds_in(REAL) if "big-endian" not in each[0]]
    done = list(agreement.trials(modules, agreement.VULKAN))
    assert [each.label for each in done if bool(each.ours) != bool(each.theirs)] == []
    assert [each.missteps for each in done if each.missteps] == []


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_stored_cases_get_the_same_verdict(path):
    for case in cases_in(path):
        is_error = any(line.startswith("error") for line in case.expected)
        assert reference.is_valid(case.binary("-"), *case.flags) != is_error, str(case)
        assert reference.is_valid(case.binary("+"), *case.flags), str(case)


@pytest.mark.parametrize("paths", [REAL, []], ids=["real modules", "own modules"])
def test_mutants(paths):
    seeds = list(agreement.valid_seeds(agreement.seeds_in(paths)))
    assert_musts(list(agreement.mutants(seeds, MUTANTS, SEED)))


def test_control_flow():
    chance, modules = random.Random(SEED), []
    for number in range(2000):
        lines = control_flow.structured(chance, depth=2)
        lines = control_flow.disturbed(chance, lines, changes=number % 3)
        modules.append((str(number), spv.assemble(completed(lines), target_env="spv1.5")))
    assert_musts(list(agreement.trials(modules, ())), ["valid, accepted", "refused"])
