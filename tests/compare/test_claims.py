"""The three claims: renumbering is no difference, no change is hidden, and one change shows alone."""

from random import Random

import pytest

import spvtables as spv
from spvtables import Op
from spvtables._analysis.snapshot import Snapshot
from spvtables._compare.renaming import Renaming
from tests.support import DATA, EDGES, SHADERS, module_of
from tests.support.alike import ALIKE
from tests.support.differing import (
    assert_accounts_for_everything,
    is_plain,
    one_instruction_mutants,
    renumbered,
    shows_alone,
    shuffled,
    without_debug,
)
from tests.support.mutator import Mutator

PATHS = [*SHADERS, DATA / "compare" / "lights.spv"]
by_name = {"ids": lambda path: path.name}


@pytest.mark.parametrize("path", [*PATHS, DATA / "edges" / "rich-debug-info.spv"], **by_name)
@pytest.mark.parametrize("prepare", [spv.Module.copy, without_debug])
def test_renumbering_and_reordering_are_no_difference(path, prepare):
    module, random = prepare(spv.load(path)), Random(1)
    for twin in (renumbered(module, random), shuffled(renumbered(module, random), random)):
        change = spv.diff(module, twin)
        assert (change.same, str(change)) == (True, "")
        assert_accounts_for_everything(module, twin, change)


@pytest.mark.parametrize("path", EDGES, **by_name)
def test_an_odd_module_is_the_same_as_itself(path):
    assert spv.diff(path.read_bytes(), path.read_bytes()).same


@pytest.mark.parametrize("name", ALIKE)
def test_twins_in_another_order_are_no_difference(name):
    module, random = spv.decode(ALIKE[name](30)), Random(2)
    twin = shuffled(renumbered(module, random), random)
    assert spv.diff(module, twin).same


@pytest.mark.parametrize("path", PATHS, **by_name)
def test_no_change_is_hidden(path):
    """The mutants have up to four changes each."""
    module, random = spv.load(path), Random(3)
    mutant = module
    for count in range(16):
        start = mutant if count % 4 else module
        mutant = spv.decode(Mutator(spv.encode(start)).mutant(random)[0])
        disguised = renumbered(mutant, random) if is_plain(mutant) else mutant
        assert_accounts_for_everything(module, disguised, spv.diff(module, disguised))


def test_one_changed_instruction_shows_alone():
    random, outcomes = Random(4), []
    for path in PATHS:
        for module in (spv.load(path), without_debug(spv.load(path))):
            for mutant, _, *changed in one_instruction_mutants(spv.encode(module), random, 20):
                mutant = renumbered(mutant, random) if is_plain(mutant) else mutant
                change = spv.diff(module, mutant)
                assert not change.same
                outcomes.append(shows_alone(change, module, mutant, *changed))
    assert sum(outcomes) >= 0.97 * len(outcomes) > 200


@pytest.mark.parametrize("prepare", [spv.Module.copy, without_debug])
def test_a_type_that_everything_uses_changes_alone(prepare):
    old = prepare(spv.load(DATA / "compare" / "lights.spv"))
    new = old.copy()
    (scalar,) = new.find(Op.TypeFloat)
    new.replace(scalar, scalar.replace(operands=(16,)))
    change = spv.diff(old, shuffled(renumbered(new, Random(5)), Random(5)))
    assert change.removed == [scalar]
    assert [(each.opcode, each.operands) for each in change.added] == [(Op.TypeFloat, (16,))]


@pytest.mark.parametrize("name", ["uncalled_functions", "called_functions", "chained_blocks"])
def test_two_changes_among_very_many_twins(name):
    old = spv.decode(ALIKE[name](1200))
    new = old.copy()
    first, second = new.find(Op.IAdd)[300::600]
    new.remove(first)
    new.replace(second, second.replace(operands=(2, 1)))
    change = spv.diff(old, renumbered(new, Random(6)))
    assert (len(change.removed), len(change.added)) == (2, 1)


_PAIR = "%1 = OpTypeFloat 32 %2 = OpUndef %1 %3 = OpUndef %1 %4 = OpConstantComposite %1 {}"


@pytest.mark.parametrize(
    ("operands", "ids", "fits"),
    [
        ("%3 %2", {1: 1, 2: 3, 3: 2, 4: 4}, True),
        ("%3 %2", {1: 1, 2: 2, 3: 3, 4: 4}, False),
        ("%2 %3", {1: 1, 2: 2, 3: 3}, False),
    ],
)
def test_the_proof_takes_no_renaming_on_trust(operands, ids, fits):
    old, new = (Snapshot.of(module_of(_PAIR.format(each))) for each in ("%2 %3", operands))
    assert Renaming(old, new, ids).fits_all_instructions() == fits


def test_two_ids_cannot_become_one():
    old, new = (module_of(f"%1 = OpTypeStruct %2 {each}") for each in ("%3", "%2"))
    assert not spv.diff(old, new).same and not spv.diff(new, old).same
