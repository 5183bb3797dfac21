"""Signatures and the code beside them against spirv-val, on changed copies of each example."""

import os
import random
from collections import defaultdict

import spvtables as spv
from tests.conformance import agreement
from tests.support.sketch_variants import VERDICTS, variants_of
from tests.support.sketches import Sketch, examples

SEED = int(os.environ.get("SPVTABLES_SEED", "1"))
VARIANTS_OF_EACH = 5
MUTANTS = 3000
# spirv-val does not know that the types of Intel's motion estimation are types.
EXAMPLES = [line for name, lines in examples().items() if name != "intel_motion" for line in lines]


def judged(lines):
    """A trial for each sketch that assembles, and on which spirv-val does not crash."""
    by_flags = defaultdict(list)
    for line in lines:
        sketch = Sketch(line)
        try:
            by_flags[sketch.validator_flags].append((line, sketch.binary()))
        except spv.SpirvError:
            continue
    for flags, modules in by_flags.items():
        theirs = agreement.verdicts([binary for _, binary in modules], flags)
        for (line, binary), verdict in zip(modules, theirs, strict=True):
            if verdict != "crash":
                yield agreement.Trial(line, binary, flags, verdict)


def sampled(lines, count, seed):
    chance = random.Random(seed)
    for line in lines:
        variants = variants_of(line)
        yield from chance.sample(variants, min(count, len(variants)))


def assert_agreement(done):
    figures = agreement.figures(done)
    shares = [figures[name][0] for name in ("valid, accepted", "refused")]
    assert min(shares) >= 0.99, (f"seed {SEED}", list(agreement.disagreements(done))[:20])
    assert [each.label for each in done if each.missteps] == []


def test_examples_are_valid():
    done = list(judged(EXAMPLES))
    assert len(done) == len(EXAMPLES)
    assert [(each.label, each.theirs) for each in done if each.theirs] == []


def test_variants():
    assert_agreement(list(judged(sampled(EXAMPLES, VARIANTS_OF_EACH, SEED))))


def test_mutants():
    sketches = map(Sketch, random.Random(SEED).sample(EXAMPLES, len(EXAMPLES) // 2))
    seeds = [(each.name, each.binary(), each.validator_flags) for each in sketches]
    assert_agreement(list(agreement.mutants(seeds, MUTANTS, SEED)))


def test_stored_verdicts():
    """SPVTABLES_REFRESH=1 stores a valid and an invalid variant of each distinct example anew."""
    if os.environ.get("SPVTABLES_REFRESH"):
        stored = []
        for line in {each.partition(" ")[2]: each for each in EXAMPLES}.values():
            done = list(judged(sampled([line], 4 * VARIANTS_OF_EACH, line)))
            agreed = [each for each in done if bool(each.ours) == bool(each.theirs)]
            stored += {bool(each.theirs): each for each in agreed}.values()
        lines = (f"{'-' if each.theirs else '+'} {each.label.strip(' ;')}\n" for each in stored)
        VERDICTS.write_text("".join(lines), encoding="utf-8")
    stored = VERDICTS.read_text(encoding="utf-8").splitlines()
    theirs = (
        f"{'-' if each.theirs else '+'} {each.label}" for each in judged(x[2:] for x in stored)
    )
    assert set(theirs) == set(stored)
