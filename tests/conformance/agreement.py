"""Measures how far the validator agrees with spirv-val, on seeded mutants of valid modules.

    python -m tests.conformance.agreement [--count N] [--seed N] [--keep FOLDER] [PATH...]

A path is a module, an assembly file or a folder of them; the default is the project's own.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import spvtables as spv
from spvtables._validate.causes import causes
from spvtables._validate.driver import run_checks
from spvtables._validate.options import Options, environment
from tests.conformance import reference
from tests.support import SHADERS
from tests.support.mutator import Mutator
from tests.support.rule_cases import RULE_FILES, VALID_FILES, cases_in, options_of, valid_module

VULKAN = ("--target-env", "vulkan1.3")
_ERROR = re.compile(r"^error: (?:.*?/(\d+)\.spv:)?(?:line )?(\d+): (.*)", re.M)
_LARGEST = 40_000


@dataclass
class Verdict:
    """What spirv-val says of a module that it refuses."""

    index: int | None
    message: str

    @property
    def kind(self):
        text = re.sub(r"'[^']*'|\"[^\"]*\"|\S*\[%\S*|%\S+|<\d+>", "", self.message)
        return " ".join(re.sub(r"\bOp[A-Z]\w+|(?<![-\d])\d+", "", text).split()[:12])


def verdicts(binaries, flags):
    """For each binary a Verdict, None if it is valid, or "crash"."""
    with tempfile.TemporaryDirectory() as folder:
        for number, binary in enumerate(binaries):
            Path(folder, f"{number}.spv").write_bytes(binary)
        result = subprocess.run([reference.tool("spirv-val"), *flags, folder], capture_output=True)
    if result.returncode < 0:
        if len(binaries) == 1:
            return ["crash"]
        half = len(binaries) // 2
        return verdicts(binaries[:half], flags) + verdicts(binaries[half:], flags)
    found = [None] * len(binaries)
    for number, line, message in _ERROR.findall(result.stderr.decode(errors="replace")):
        found[int(number)] = found[int(number)] or Verdict(
            int(line) - 1 if int(line) else None, message
        )
    return found


def seeds_in(paths):
    """(name, binary, flags) for each file. Without paths, the project's own valid modules."""
    if not paths:
        paths = [*VALID_FILES, *SHADERS, *RULE_FILES]
    for path in (
        each for root in paths for each in (sorted(root.rglob("*")) if root.is_dir() else [root])
    ):
        try:
            if path.suffix == ".spv":
                yield path.name, path.read_bytes(), ()
            elif path.suffix == ".spvasm":
                binary, flags = valid_module(path)
                yield path.name, binary, tuple(flags)
            elif path.suffix == ".txt" and path.parent.name == "rules":
                yield from (
                    (str(each), each.binary("+"), tuple(each.flags)) for each in cases_in(path)
                )
        except spv.SpirvError:
            continue  # Some of the corpus is invalid on purpose.


@dataclass
class Trial:
    label: str
    binary: bytes
    flags: tuple
    theirs: Verdict | None
    only_vulkan: bool = False

    def __post_init__(self):
        options = options_of(self.flags)
        env = environment(options.pop("target_env", None))
        v = run_checks(spv.decode(self.binary), env, Options(**options))
        self.ours = causes(v, v.problems)
        self.missteps = [] if self.ours else v.missteps


def trials(modules, flags):
    """`modules` holds (label, binary). Each is judged with `flags`, and with no environment."""
    binaries = [binary for _, binary in modules]
    at = flags.index("--target-env") if "--target-env" in flags else None
    plain = flags if at is None else flags[:at] + flags[at + 2 :]
    without = verdicts(binaries, plain)
    within = verdicts(binaries, flags) if at is not None else [None] * len(modules)
    for (label, binary), loose, strict in zip(modules, without, within, strict=True):
        if "crash" not in (loose, strict):
            yield Trial(label, binary, plain, loose)
            if at is not None and not loose:
                yield Trial(label, binary, flags, strict, only_vulkan="vulkan" in flags[at + 1])


def valid_seeds(seeds):
    """The seeds that spirv-val accepts, with the flags for Vulkan wherever it does with those."""
    by_flags = defaultdict(list)
    for name, binary, flags in seeds:
        by_flags[flags].append((name, binary))
    for flags, modules in by_flags.items():
        binaries = [binary for _, binary in modules]
        stricter = flags if "--target-env" in flags else flags + VULKAN
        both = zip(verdicts(binaries, flags), verdicts(binaries, stricter), strict=True)
        for (name, binary), (loose, strict) in zip(modules, both, strict=True):
            if not loose:
                yield name, binary, flags if strict else stricter


def mutants(seeds, count, seed):
    """An opcode is chosen first and a module that has it second, so that rare ones are met."""
    chance, holders = random.Random(seed), defaultdict(list)
    for name, binary, flags in seeds:
        if len(binary) <= _LARGEST:
            mutator = Mutator(binary)
            for kind in mutator.kinds:
                holders[kind].append((name, mutator, flags))
    kinds = list(holders)
    weights = [len(holders[kind]) ** 0.5 for kind in kinds]
    by_flags = defaultdict(list)
    for kind in chance.choices(kinds, weights, k=count):
        name, mutator, flags = chance.choice(holders[kind])
        binary, change = mutator.mutant(chance, kind)
        by_flags[flags].append((f"{name}: {change}", binary))
    for flags, modules in by_flags.items():
        yield from trials(modules, flags)


def figures(done):
    """Each figure's name -> (its share, the number of cases)."""

    def share(outcomes):
        outcomes = list(outcomes)
        return sum(outcomes) / max(len(outcomes), 1), len(outcomes)

    refused = [each for each in done if each.theirs]
    by_kind = defaultdict(list)
    for each in refused:
        by_kind[each.theirs.kind].append(bool(each.ours))
    return {
        "valid, accepted": share(not each.ours for each in done if not each.theirs),
        "refused": share(bool(each.ours) for each in refused if not each.only_vulkan),
        "refused by Vulkan only": share(bool(each.ours) for each in refused if each.only_vulkan),
        "refused, by kind of message": share(share(each)[0] for each in by_kind.values()),
        "same instruction": share(
            each.theirs.index in dict(each.ours)
            for each in refused
            if each.theirs.index is not None
        ),
    }


def disagreements(done, *, places=False):
    """A heading -> the trials that go under it."""
    found = defaultdict(list)
    for each in done:
        if each.missteps:
            found[f"MISSTEP {each.missteps[0]!r}"].append(each)
        if each.theirs and not each.ours:
            found[f"MISSED {each.theirs.kind}"].append(each)
        elif each.ours and not each.theirs:
            found[f"FALSE {each.ours[0][1].rule.name}"].append(each)
        elif places and each.theirs and each.theirs.index not in (None, *dict(each.ours)):
            found[f"ELSEWHERE {each.theirs.kind}"].append(each)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="of mutants; 0 judges the inputs")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--keep", type=Path, help="a folder for one example of each disagreement")
    parser.add_argument("--places", action="store_true", help="also list other instructions named")
    parser.add_argument("--top", type=int, default=40, help="how many disagreements to list")
    options = parser.parse_args()
    seeds = list(seeds_in(options.paths))
    if options.count:
        done = list(mutants(list(valid_seeds(seeds)), options.count, options.seed))
    else:
        done = list(trials([(name, binary) for name, binary, _ in seeds], VULKAN))
    listed = list(disagreements(done, places=options.places).items())[: options.top]
    for number, (heading, cases) in enumerate(listed):
        case = min(cases, key=lambda each: len(each.binary))
        print(f"{len(cases):4} {heading}\n     #{number} {case.label} {' '.join(case.flags)}")
        if case.theirs:
            print(f"     theirs at {case.theirs.index}: {case.theirs.message[:220]}")
        for index, finding in case.ours[:1]:
            print(f"     ours at {index}: {finding.message[:220]}")
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / f"{number}.spv").write_bytes(case.binary)
    print(f"seed {options.seed}")
    for name, (share, count) in figures(done).items():
        print(f"{share:8.2%} of {count:5} {name}")


if __name__ == "__main__":
    main()
