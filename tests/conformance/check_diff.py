"""The claims of `diff` on the given modules, and its length against that of `spirv-diff`."""

import subprocess
from functools import cache
from random import Random

import pytest

import spvtables as spv
from tests.conformance import reference
from tests.support import differing

_LARGEST = 30_000


@cache
def modules():
    """Each input that can be renumbered. Every second one is stripped of its names."""
    found = {}
    for path in reference.inputs("*.spv") + reference.inputs("*.spvasm"):
        try:
            is_text = path.suffix == ".spvasm"
            data = spv.assemble(reference.text_of(path)) if is_text else path.read_bytes()
            module = spv.decode(data)
            spv.disassemble(data)
            if len(data) <= _LARGEST and len(module) and differing.is_plain(module):
                found[path] = differing.without_debug(module) if len(found) % 2 else module
        except spv.SpirvError:
            continue
    return found


def test_renumbering_and_reordering_are_no_difference():
    random = Random(1)
    twins = (
        (path, module, differing.shuffled(differing.renumbered(module, random), random))
        for path, module in modules().items()
    )
    assert [path for path, module, twin in twins if not spv.diff(module, twin).same] == []


def test_one_change_is_never_hidden_and_shows_alone():
    random, outcomes = Random(2), []
    for module in modules().values():
        count = max(1, 400 // len(modules()))
        mutants = differing.one_instruction_mutants(spv.encode(module), random, count)
        for mutant, _, *changed in mutants:
            mutant = differing.renumbered(mutant, random) if differing.is_plain(mutant) else mutant
            change = spv.diff(module, mutant)
            differing.assert_accounts_for_everything(module, mutant, change)
            outcomes.append(differing.shows_alone(change, module, mutant, *changed))
    print(f"{sum(outcomes)} of {len(outcomes)} mutants show as their one instruction")
    assert sum(outcomes) >= 0.97 * len(outcomes) > 0


def test_the_reference_assembles_stable_names():
    for path in Random(3).sample(sorted(modules()), min(150, len(modules()))):
        module = modules()[path]
        if (plain := reference.assemble(spv.disassemble(module))) is not None:
            assert reference.assemble(spv.disassemble(module, stable_names=True)) == plain, path


def test_no_longer_than_the_reference(tmp_path):
    """The pairs are those whose names end in _src and _dst."""
    sources = reference.inputs("*_src.spvasm")
    if not sources:
        pytest.skip("no *_src.spvasm and *_dst.spvasm were given")
    files, ours, theirs = (tmp_path / "old.spv", tmp_path / "new.spv"), 0, 0
    for source in sources:
        pair = source, source.with_name(source.name.replace("_src.", "_dst."))
        for path, file in zip(pair, files, strict=True):
            file.write_bytes(reference.binary_of(path))
        command = [reference.tool("spirv-diff"), "--no-header", "--no-color", *files]
        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        theirs += sum(line[:1] in (b"-", b"+") for line in lines)
        hunks = spv.diff(*map(spv.load, files)).hunks
        ours += sum(line.sign != " " for hunk in hunks for line in hunk.lines)
    print(f"{len(sources)} pairs: {ours} changed lines, against {theirs}")
    assert 0 < ours <= theirs


def test_fingerprints_are_equal_just_where_there_is_no_difference():
    random, by_opcodes, pairs = Random(2), {}, 0
    for path, module in modules().items():
        bare, mark = differing.without_debug(module), spv.fingerprint(module)
        twin = differing.shuffled(differing.renumbered(bare, random), random)
        assert spv.fingerprint(twin) == mark, path
        alike = by_opcodes.setdefault(tuple(sorted(each.opcode for each in bare)), [])
        for other, other_mark in alike:
            assert spv.diff(module, other, ignore_debug=True).same == (mark == other_mark), path
            pairs += mark == other_mark
        alike.append((module, mark))
    print(f"{len(modules())} modules, of which {pairs} pairs have one fingerprint")
