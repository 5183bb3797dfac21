"""Any input gives a result or a SpirvError, and the specialised paths equal the general ones."""

import struct
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spvtables as spv
from tests.support import CLEAN, DATA, EDGES, SHADERS, exercise, general_paths, words_of
from tests.support.fuzz_targets import TARGETS
from tests.support.large_inputs import BINARIES, TEXTS

SEEDS = [data for path in SHADERS + EDGES if len(data := path.read_bytes()) < 3000]
TEXT_SEEDS = [spv.disassemble(data, exact=True) for data in SEEDS] + [spv.disassemble(CLEAN)]
LISTING_SEEDS = [path.read_bytes() for path in sorted(DATA.glob("forms/same-module/*"))]
PIECES = [
    "",
    " ",
    "\n",
    '"',
    "\\",
    ";",
    "=",
    " = ",
    "%",
    "%1",
    "!",
    "!3",
    "(",
    "|",
    "-",
    "0x",
    "9" * 12,
    "\f",
    "\0",
    "\ud800",
    "\u00a0",
    "OpNop",
    "OpUnknown(1,2)",
]


@st.composite
def damaged_binaries(draw):
    words = words_of(draw(st.sampled_from(SEEDS)))
    values = st.integers(0, 40) | st.integers(0, 2**32 - 1) | st.sampled_from(words)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(1, len(words) - 1))
        # Keeping the high half often keeps the framing, so that the damage gets further in.
        kept = draw(st.sampled_from([0, 0xFFFF0000]))
        words[at] = words[at] & kept | draw(values) & ~kept
    return struct.pack(f"<{len(words)}I", *words)[
        : draw(st.sampled_from([None, None, None, -1, -4, 30]))
    ]


@st.composite
def damaged(draw, seeds, pieces):
    content = draw(st.sampled_from(seeds))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        content = content[:at] + draw(pieces) + content[at + draw(st.integers(0, 12)) :]
    return content


@settings(max_examples=300)
@given(damaged_binaries())
def test_damaged_binaries(data):
    TARGETS["decoder"](data)


@settings(max_examples=600)
@given(damaged(TEXT_SEEDS, st.sampled_from(PIECES) | st.text(max_size=3)))
def test_damaged_text(text):
    general_paths.assert_encoders_agree(text)
    exercise.exercise_text(text)


@settings(max_examples=300)
@given(
    damaged(LISTING_SEEDS, st.binary(max_size=3) | st.sampled_from([b"{", b"}", b"/*", b",", b"0"]))
)
def test_damaged_listings(data):
    exercise.exercise_listing(data)


@pytest.mark.parametrize("name", BINARIES)
def test_deep_and_long_binaries(name):
    """Deeper than Python's recursion limit. benchmarks/hostile.py measures the full sizes."""
    exercise.exercise_binary(BINARIES[name][0](sys.getrecursionlimit() + 200))


@pytest.mark.parametrize("name", TEXTS)
def test_long_texts(name):
    text = TEXTS[name][0](300_000)
    exercise.exercise_text(text)
    exercise.exercise_listing(text.encode())


def test_a_million_digits_still_round_correctly():
    assert words_of(spv.assemble(TEXTS["long_float"][0](1_000_000)))[-1] == 0x4B800001


@pytest.mark.parametrize("path", sorted(DATA.glob("findings/*")), ids=lambda path: path.name)
def test_fuzzer_findings(path):
    TARGETS[path.name.partition("-")[0]](path.read_bytes())
