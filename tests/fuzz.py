"""Coverage-guided fuzzing with atheris. Usage: python -m tests.fuzz TARGET SECONDS

A finding is saved under .fuzz/. Copy it to tests/data/findings/, where the tests run it.
"""

import sys

import atheris

with atheris.instrument_imports(include=["spvtables"]):
    import spvtables as spv
    from tests.support import CLEAN, DATA, EDGES, ROOT, SHADERS
    from tests.support.fuzz_targets import TARGETS
    from tests.support.rule_cases import VALID_FILES, valid_module

    for name in spv.__all__:
        getattr(spv, name)
    for target in TARGETS.values():
        target(CLEAN)

BINARIES = [path.read_bytes() for path in SHADERS + EDGES]
SEEDS = {
    "decoder": BINARIES,
    "assembler": [path.read_bytes() for path in DATA.rglob("*.spvasm")]
    + [spv.disassemble(data, exact=True).encode() for data in BINARIES],
    "validator": BINARIES + [valid_module(path)[0] for path in VALID_FILES],
    "listing": [path.read_bytes() for path in DATA.glob("forms/*/*")],
}


def main(name, seconds):
    corpus = ROOT / ".fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[name]):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", f"-artifact_prefix={corpus}-", "-max_len=2500"]
    atheris.Setup([sys.argv[0], str(corpus), "-timeout=20", *options], TARGETS[name])
    atheris.Fuzz()


main(*sys.argv[1:])
