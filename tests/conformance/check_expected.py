"""The results that the ordinary tests expect are the reference's. SPVTABLES_REFRESH=1 rewrites files."""

import os

import pytest

from tests.conformance import reference
from tests.support import words_of
from tests.support.expected import ACCEPTED, LISTINGS, PRINTED, REFUSED


@pytest.mark.parametrize(("shader", "flags", "path"), LISTINGS)
def test_listing(shader, flags, path):
    text = reference.disassemble(shader.read_bytes(), *flags)
    if os.environ.get("SPVTABLES_REFRESH"):
        path.write_bytes(text.encode())
    assert reference.text_of(path) == text


def test_assembly():
    for text, words in ACCEPTED.items():
        assert words_of(reference.assemble(text))[-len(words) :] == words, text
    for text, line in PRINTED.items():
        flags = ("--handle-unknown-opcodes", "--no-indent")
        assert reference.disassemble(reference.assemble(text), *flags).splitlines()[-1] == line
    for text in REFUSED:
        assert reference.assemble(text) is None, text
