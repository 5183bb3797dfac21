"""Highlights assembly for Pygments, which finds this by an entry point. Nothing else imports it."""

import re
from collections.abc import Iterator
from functools import cache

from pygments import token
from pygments.lexer import Lexer

from spvtables._assembler.lexer import STRING
from spvtables._binary.tables.sets import SETS_BY_MODULE
from spvtables._binary.tables.spellings import meanings
from spvtables._generated import groups
from spvtables._generated.enumerants import ENUMERANTS
from spvtables._generated.masks import MASKS
from spvtables._generated.opcodes import OpSpecConstantOp
from spvtables._generated.roles import EXTENDED

_PIECE = re.compile(
    r"(?P<space>\s+)|(?P<comment>;[^\r\n]*)|(?P<punctuation>[(),|])|(?P<equals>=)"
    rf'|(?P<string>{STRING.pattern})|[^\s;(),|="]+',
    re.DOTALL,
)
_PIECES = {
    "space": token.Whitespace,
    "comment": token.Comment.Single,
    "punctuation": token.Punctuation,
    "equals": token.Operator,
    "string": token.String,
}
_NUMBERS = (
    (re.compile(r"!?[+-]?[0-9]+"), token.Number.Integer),
    (re.compile(r"!?[+-]?0x[0-9a-f]+", re.IGNORECASE), token.Number.Hex),
    (re.compile(r"[+-]?0x[0-9a-f.]+p[+-]?[0-9]+", re.IGNORECASE), token.Number.Float),
    (re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE), token.Number.Float),
)
_SIGNS = re.compile(r"\A; SPIR-V\s|^[ \t]*OpMemoryModel \w+ \w+", re.MULTILINE)


class SpirvLexer(Lexer):  # type: ignore[misc]
    """SPIR-V assembly. A word that the grammar lacks is a plain name, and never an error."""

    name = "SPIR-V"
    url = "https://registry.khronos.org/SPIR-V/"
    aliases = ("spvasm", "spirv", "spir-v")
    filenames = ("*.spvasm",)
    mimetypes = ("text/x-spirv",)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, object, str]]:
        opcodes = _opcodes()
        # The table of the operation that the current instruction is still to name, if any.
        operations: frozenset[str] = frozenset()
        for piece in _PIECE.finditer(text):
            word = piece[0]
            if piece.lastgroup:
                kind = _PIECES[piece.lastgroup]
            elif word.startswith("%"):
                kind = token.Name.Variable
            elif word in opcodes:
                kind = token.Keyword.Type if opcodes[word] in groups.TYPES else token.Keyword
                operations = _operations_of(opcodes[word])
            elif word in operations:
                kind, operations = token.Name.Function, frozenset()
            else:
                kind = _kind_of_literal(word)
            yield piece.start(), kind, word

    def analyse_text(text: str) -> float:
        """How sure `guess_lexer` may be. Pygments makes this a static method."""
        return float(bool(_SIGNS.search(text)))


def _kind_of_literal(word: str) -> object:
    if word in _enumerants():
        return token.Name.Constant
    return next((kind for pattern, kind in _NUMBERS if pattern.fullmatch(word)), token.Name)


@cache
def _opcodes() -> dict[str, int]:
    """Aliases and dropped names count too. `OpUnknown` spells any instruction as numbers."""
    return {"OpUnknown": -1} | {name: meaning[0] for name, meaning in meanings("Op").items()}


@cache
def _enumerants() -> frozenset[str]:
    return frozenset(name for table in (*ENUMERANTS, *MASKS) for name in meanings(table))


@cache
def _operations_of(opcode: int) -> frozenset[str]:
    """A snippet seldom shows its imports, so an extended instruction may be from any set."""
    if opcode in EXTENDED:
        return frozenset(name for each in SETS_BY_MODULE.values() for name in meanings(each.table))
    if opcode == OpSpecConstantOp:
        return frozenset(name.removeprefix("Op") for name in _opcodes())
    return frozenset()
