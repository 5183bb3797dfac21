import random
import tomllib
from pkgutil import resolve_name

import pytest
from pygments import token

import spvtables as spv
from tests.support import ROOT, SHADERS

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LEXER = resolve_name(PROJECT["entry-points"]["pygments.lexers"]["spvasm"])


def kinds(text):
    return {word: kind for kind, word in LEXER().get_tokens(text)}


@pytest.mark.parametrize(
    ("line", "word", "kind"),
    [
        ("%a = OpTypeInt 32 0", "OpTypeInt", token.Keyword.Type),
        ("%a = OpLoad %t %p Aligned|Volatile 4", "OpLoad", token.Keyword),
        ("%a = OpLoad %t %p Aligned|Volatile 4", "Volatile", token.Name.Constant),
        ("%a = OpLoad %t %p", "%p", token.Name.Variable),
        ("%a = OpTypeImage %f 2D", "2D", token.Name.Constant),
        ("OpDecorateStringGOOGLE %a", "OpDecorateStringGOOGLE", token.Keyword),
        ("OpUnknown(9999, 2) 1", "OpUnknown", token.Keyword),
        ("OpLaod %a", "OpLaod", token.Name),
        ("%a = OpExtInst %t %set Sqrt %x", "Sqrt", token.Name.Function),
        ("%a = OpSpecConstantOp %t IAdd %x %y", "IAdd", token.Name.Function),
        ("OpDecorate %a Sqrt", "Sqrt", token.Name),
        ("%a = OpConstant %t -7", "-7", token.Number.Integer),
        ("%a = OpConstant %t -1.5e+3", "-1.5e+3", token.Number.Float),
        ("%a = OpConstant %t 0x1.8p+128", "0x1.8p+128", token.Number.Float),
        ("!0x00010000", "!0x00010000", token.Number.Hex),
        ('OpName %a "x; \\"\nOpNop" ; c', '"x; \\"\nOpNop"', token.String),
        ('OpNop ; "open\nOpKill', '; "open', token.Comment.Single),
    ],
)
def test_a_word_gets_its_kind(line, word, kind):
    assert kinds(line)[word] is kind


@pytest.mark.parametrize("path", SHADERS, ids=lambda path: path.name)
def test_every_word_of_a_real_listing_is_known(path):
    text = spv.disassemble(path.read_bytes(), comment=True)
    assert [word for word, kind in kinds(text).items() if kind is token.Name] == []
    assert LEXER.analyse_text(text) == 1 > LEXER.analyse_text("; a comment in Lisp")


def test_no_character_is_lost():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices('Op%"\\;=|!(), \t\r\n\x0c\u00a0.x0é', k=12))
        assert "".join(word for _, _, word in LEXER().get_tokens_unprocessed(text)) == text
