import pytest

import spvtables as spv
from spvtables import Op
from tests.support import CLEAN, DATA, EDGES, SHADERS, binary

ODD = {
    "header": binary((Op.TypeVoid, 7), version=0xAB0209CD, bound=0),
    "id 0": binary((Op.Label, 0), (Op.Branch, 0), bound=0),
    "highest id": binary((Op.Label, 0xFFFFFFFF), (Op.Branch, 900)),
    "type twice": binary((Op.TypeInt, 1, 32, 0), (Op.TypeFloat, 1, 32), (Op.Constant, 1, 2, 5)),
    "string padding": binary((Op.Name, 1, 0x62000061)),
    "carriage return": binary((Op.Name, 1, 0x000A0D61)),
    "import padding": binary(
        (Op.ExtInstImport, 1, 0x75626544, 0x666E4967, 0x0100006F), (Op.ExtInst, 2, 3, 1, 0)
    ),
    "half with high bits": binary((Op.TypeFloat, 1, 16), (Op.Constant, 1, 2, 0x13C00)),
    "encoding of another width": binary((Op.TypeFloat, 1, 32, 0), (Op.Constant, 1, 2, 1)),
    "unknown encoding": binary((Op.TypeFloat, 1, 8, 77), (Op.Constant, 1, 2, 1)),
    "mask with no name for zero": binary((Op.CooperativeMatrixReduceNV, 1, 2, 3, 0, 4)),
    "opcode newer than the version": binary((Op.CopyLogical, 1, 2, 3), version=0x10000),
    "malformed selector": binary(
        (Op.TypeInt, 1, 64, 0), (Op.Undef, 1, 2, 9), (Op.Switch, 2, 3, 4, 5, 6)
    ),
    "padding": binary((Op.Store, 1, 2)) + bytes(12),
}
MODULES = {**{path.name: path.read_bytes() for path in EDGES + SHADERS}, **ODD}
TEXT = spv.disassemble(CLEAN, exact=True)


@pytest.mark.parametrize("name", MODULES)
def test_round_trip_through_a_text_file(name):
    for options in (
        {},
        {"header": False, "comment": True, "reorder_blocks": True, "nested_indent": True},
    ):
        text = spv.disassemble(MODULES[name], exact=True, **options)
        assert spv.assemble(text, exact=True) == MODULES[name]
        assert (
            spv.assemble(text.replace("\n", "\r\n").encode("utf-8-sig"), exact=True)
            == MODULES[name]
        )


@pytest.mark.parametrize(
    "path", sorted((DATA / "stored").glob("*.spvasm")), ids=lambda path: path.name
)
def test_stored_text_keeps_opening(path):
    """These files are never rewritten."""
    original = DATA / path.name.split(".", 1)[1].replace("--", "/").removesuffix("asm")
    assert spv.assemble(path.read_bytes(), exact=True) == original.read_bytes()


def test_ordinary_modules_need_no_raw_words():
    assert "!" not in TEXT and "OpUnknown" not in TEXT
    assert spv.assemble(TEXT, preserve_numeric_ids=True)[20:] == CLEAN[20:]


def test_notes_around_the_header_are_only_comments():
    noted = "; Version: 2 of my shader\n" + TEXT.replace("0008000b\n", "0008000b\n; Bound: soon\n")
    assert spv.assemble(noted, exact=True) == CLEAN


def test_editing():
    edited = TEXT.replace("Version: 1.0", "Version: 1.3") + "%new = OpTypeSampler\n"
    module = spv.decode(spv.assemble(edited, exact=True))
    assert module[:-1] == spv.decode(CLEAN)[:]
    assert (module[-1].result, module.header.bound, module.header.version) == (32, 33, (1, 3))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("; Exact:", ";", "not exact text"),
        ("format=1", "format=2", "newer spvtables"),
        (spv.grammar.TAG, "v2099.01.0", "no record"),
        ("; Bound: 32\n", "", "lacks its Bound"),
        ("Bound: 32", "Bound: 4294967296", "Bound"),
        ("format=1", "format=1 padding=4000000000", "padding"),
        ("format=1", "format=1 colour=red", "colour"),
    ],
)
def test_a_damaged_header(old, new, message):
    with pytest.raises(spv.AssemblyError, match=message):
        spv.assemble(TEXT.replace(old, new), exact=True)
