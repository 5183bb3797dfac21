import pytest

import spvtables as spv
from spvtables._validate.registry import load_checks
from spvtables._validate.rules import RULES
from tests.support import SHADERS
from tests.support.rule_cases import (
    RULE_FILES,
    VALID_FILES,
    cases_in,
    missteps,
    options_of,
    valid_module,
)

# Assembly text cannot break these, so test_report.py does.
OF_BINARIES = {"unreadable", "id-bound", "header", "check-failed"}


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_a_rule_is_broken_and_its_near_miss_passes(path):
    cases = cases_in(path)
    assert cases
    for case in cases:
        assert any(f"[{path.stem}]" in line for line in case.expected), str(case)
        assert case.said("-") == case.expected, str(case)
        assert case.said("+") == [], str(case)
        assert missteps(case.binary("+"), case.flags) == [], str(case)


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_checking_one_of_each_kind_finds_the_same(path, monkeypatch):
    monkeypatch.setattr("spvtables._validate.driver._WORTH_SAMPLING", 1)
    assert [case.said("-") for case in cases_in(path)] == [case.expected for case in cases_in(path)]


def test_every_rule_has_a_file():
    load_checks()
    # Those of devices need a profile, and tests/device has their cases.
    named = {name for name in RULES if not name.startswith("device-")}
    assert sorted(named - OF_BINARIES) == sorted(path.stem for path in RULE_FILES)


@pytest.mark.parametrize("path", [*VALID_FILES, *SHADERS], ids=lambda path: path.name)
def test_valid_modules_pass(path):
    binary, flags = (path.read_bytes(), []) if path.suffix == ".spv" else valid_module(path)
    assert spv.validate(binary, **options_of(flags)).problems == []
    assert missteps(binary, flags) == []
