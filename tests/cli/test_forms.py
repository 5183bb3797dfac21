"""Files as people hold them."""

import pytest

from tests.support import DATA

FORMS = DATA / "forms"
REFUSALS = [
    (
        "truncated.spv",
        "dis",
        "OpCompositeConstruct has 7 words and runs past the end of the input by 1 word",
    ),
    (
        "pad-newline.spv",
        "dis",
        "not a whole number of words: was it cut short, or copied in text mode",
    ),
    (
        "lf-to-crlf.spv",
        "dis",
        "not a whole number of words: was it cut short, or copied in text mode",
    ),
    ("two-modules.spv", "dis", "starts at byte 740; use `spvtables extract`"),
    ("two-modules.spv", "strip", "starts at byte 740; use `spvtables extract`"),
    ("prefixed.bin", "dis", "starts at byte 16; use `spvtables extract`"),
    ("text-given-to-dis.spvasm", "dis", "text, but not a listing of a module. Accepted are"),
    ("base64.txt", "dis", "text, but not a listing of a module. Accepted are"),
    ("xxd.txt", "embed", "text, but not a listing of a module. Accepted are"),
    ("xxd.txt", "dis", "text, but not a listing of a module. Accepted are"),
    ("empty.spv", "dis", "is empty"),
    ("empty.spvasm", "as", "is empty"),
    ("binary-given-to-as.spvasm", "as", "already a binary module"),
    ("utf16le-bom.spvasm", "as", "not UTF-8; for UTF-16 pass --encoding utf-16"),
    ("color.spvasm", "as", "terminal colour codes"),
    ("glslang-H.spvasm", "as", ":1:1: error: expected an opcode"),
]


@pytest.mark.parametrize("path", sorted(FORMS.glob("same-module/*")), ids=lambda path: path.name)
def test_same_module(spvtables, path):
    assert spvtables("dis", path).out == (FORMS / "clean.spvasm").read_bytes()


@pytest.mark.parametrize("path", sorted(FORMS.glob("same-text/*")), ids=lambda path: path.name)
def test_same_text(spvtables, path):
    result = spvtables("as", path, "-o", "-")
    assert (result.status, result.err) == (0, "")
    assert result.out == spvtables("as", FORMS / "clean.spvasm", "-o", "-").out


@pytest.mark.parametrize(("name", "command", "message"), REFUSALS)
def test_refused(spvtables, tmp_path, name, command, message):
    result = spvtables(command, FORMS / "refused" / name, "-o", "output")
    assert (result.status, result.err.count("error:"), list(tmp_path.iterdir())) == (1, 1, [])
    assert message in result.err


def test_every_refused_file_is_covered():
    assert {name for name, _, _ in REFUSALS} == {path.name for path in FORMS.glob("refused/*")}


def test_encoding(spvtables):
    result = spvtables(
        "as", FORMS / "refused/utf16le-bom.spvasm", "--encoding", "utf-16", "-o", "-"
    )
    assert (result.status, result.out) == (
        0,
        spvtables("as", FORMS / "clean.spvasm", "-o", "-").out,
    )
