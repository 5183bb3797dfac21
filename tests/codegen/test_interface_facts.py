"""The tables of built-ins, decorations and execution modes."""

import shutil

import pytest

from codegen.errors import CodegenError
from codegen.facts import _rows, built_ins, decorations, execution_modes
from codegen.load import load
from tests.support import ROOT

READERS = {"built_ins": built_ins, "decorations": decorations, "execution_modes": execution_modes}


@pytest.fixture(scope="module")
def grammar():
    return load(ROOT / "grammar")[0]


def rows_with(grammar, folder, stem, private):
    """The first rendered table, with a private file beside the project's own."""
    shutil.copy(ROOT / "grammar" / f"{stem}.toml", folder)
    (folder / f"{stem}.acme.toml").write_text(private)
    tables = next(READERS[stem].jobs(grammar, folder))[3]["tables"]
    return next(iter(tables.values()))


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_the_pinned_grammar_has_every_name(grammar, reader, monkeypatch):
    """An unknown name is skipped, so a misspelt one would go unnoticed."""
    unknown, constant = [], _rows.FactFiles.constant

    def noting(self, table, name):
        found = constant(self, table, name)
        if name and not found and (table != "Op" or name.startswith("Op")):
            unknown.append(name)
        return found

    monkeypatch.setattr(_rows.FactFiles, "constant", noting)
    list(reader.jobs(grammar, ROOT / "grammar"))
    assert unknown == []


def test_a_private_file_adds_lines_and_may_name_what_the_grammar_lacks(grammar, tmp_path):
    private = """
        [built_ins]
        ShaderIndexAMDX = { type = "i32x2[]", input = "hit Future", vuids = { type = 7 } }
        FutureACME = { type = "f32" }
    """
    rows = rows_with(grammar, tmp_path, "built_ins", private)
    assert rows["BuiltIn_ShaderIndexAMDX"] == (
        "BuiltInFacts(shape=Shape('int', 32, components=2, length=0), "
        "input=(ExecutionModel_AnyHitKHR, ExecutionModel_ClosestHitKHR), "
        "vuids={'type': 'VUID-ShaderIndexAMDX-ShaderIndexAMDX-00007'})"
    )
    assert not any("Future" in key for key in rows)


@pytest.mark.parametrize(
    ("stem", "private", "message"),
    [
        ("built_ins", '[built_ins]\nWorkDim = { type = "vec3" }', "WorkDim: 'vec3' is not a type"),
        ("built_ins", '[built_ins]\nWorkDim = { input = "pixel" }', "pixel is not in"),
        ("built_ins", '[built_ins]\nWorkDim = { inptu = "any" }', "did you mean 'input'"),
        ("built_ins", "[built_ins]\nFragCoord = {}", "FragCoord is also in built_ins.toml"),
        ("decorations", '[decorations]\nBankNV = { on = "block" }', "block is not an opcode"),
        ("execution_modes", "[modes]\nXfb = { repeats = true }", "Xfb: it has no operand"),
    ],
)
def test_a_line_that_does_not_fit_is_refused(grammar, tmp_path, stem, private, message):
    with pytest.raises(CodegenError, match=f"{stem}.acme.toml.*{message}"):
        rows_with(grammar, tmp_path, stem, private)
