"""Assembly with one token changed, and binaries with one word changed, against the reference."""

import os
import random
import struct

import pytest

from spvtables._assembler.lexer import token_matches
from tests.conformance import reference
from tests.conformance.comparing import OPTIONS, compare_assembly, compare_disassembly
from tests.support import DATA, words_of

ROUNDS = int(os.environ.get("SPVTABLES_MUTATIONS", "300"))
SEEDS = [*sorted(DATA.glob("shaders/*.spv")), DATA / "edges" / "switch64.spv"]
STRANGERS = (
    r"""!0 !1 !7 !0x10002 !-1 ! % %new %a.b = "" "a\"b" "open \ ; ( , ) 0 -1 1.5 0x1p3 None Bias|Lod
Aligned| OpNop Op OpUnknown OpUnknown(1,2) OpTypeVoid IAdd""".split()
)


@pytest.mark.parametrize("path", SEEDS, ids=lambda path: path.name)
def test_one_token_changed(path):
    chance = random.Random(path.name)
    text = reference.disassemble(path.read_bytes())
    tokens = list(token_matches(text))
    for _ in range(ROUNDS):
        token, other = chance.choice(tokens), chance.choice(tokens)[1]
        new = chance.choice(
            [
                "",
                other,
                f"!{chance.randrange(40)}",
                f"{token[1]} {other}",
                f"\n{token[1]}",
                chance.choice(STRANGERS),
            ]
        )
        changed = text[: token.start()] + new + text[token.end() :]
        place = text[text.rfind("\n", 0, token.start()) + 1 : token.end()].strip()
        compare_assembly(changed, preserve=chance.random() < 0.2, what=f"{place!r} to {new!r}")


@pytest.mark.parametrize("path", SEEDS, ids=lambda path: path.name)
def test_one_word_changed(path):
    chance = random.Random(path.name)
    original = words_of(path.read_bytes())
    for _ in range(ROUNDS):
        words, at = list(original), chance.randrange(1, len(original))
        words[at] = chance.choice(
            [
                0,
                chance.randrange(64),
                words[at] ^ 1 << chance.randrange(32),
                chance.choice(original),
            ]
        )
        data = struct.pack(f"<{len(words)}I", *words)
        flags = chance.sample(list(OPTIONS), chance.randint(0, 3))
        compare_disassembly(data, flags, what=f"word {at} as {words[at]:#x}")
