"""The signature language: what the generator makes of a line, and which lines it refuses."""

import json
import tomllib
from fnmatch import filter as matching

import pytest

from codegen.errors import CodegenError
from codegen.load import load
from codegen.signatures.checks import compile_table
from codegen.signatures.tables import read_tables
from tests.support import ROOT

FOLDER = ROOT / "grammar"
MISTAKES = {
    "FAdd T <- T": "the line has 1 operands, but OpFAdd's ids are: Operand 1, Operand 2",
    "FAdd - <- any any": "OpFAdd needs a result type",
    "AssumeTrueKHR bool <- bool": "OpAssumeTrueKHR has no result type: write -",
    "FAdd T T T": "a signature is written `NAMES RESULT <- OPERANDS`",
    "FAdd T <- T T?": "`T?` stands for OpFAdd's Operand 2, so it must have no ? or *",
    "CompositeConstruct any <- any": "so it must end in *",
    "FAdd T <- T scope": "OpFAdd's Operand 2 is not a scope",
    "FNegate flaot <- any": "`flaot` is neither a type nor an abbreviation",
    "FNegate float<32,32> <- any": "`float` takes at most 1 arguments",
    "FNegate float<wide> <- any": "a width is a number or a variable, not wide",
    "FNegate float<32 <- any": "`float<32` ends where `>` should be",
    "FNegate float[2]] <- any": "`float[2]]` has `]` where its end should be",
    "FNegate (float) <- any": "ends where `[` should be",
    "FNegate vec<Event> <- any": "the components of a vector are scalars or pointers",
    "FNegate any <- any@": "needs names of instructions after its @",
    "FNegate any <- !int": "has a ! that no variable follows",
    "FNegate T <- int<T>": "T stands for a type and for a number",
    "FNegate !T <- T": "T must first stand outside any alternative, without a !",
    "FNegate T|int <- T": "T must first stand outside any alternative",
    "CompositeConstruct any <- T*": "T first stands in an operand that may be absent",
    "FNegate int <- any\nFNegate int <- int": "an instruction's lines must differ in their first",
    "FNegate T <- T\nFNegate int <- int": "an instruction's lines must differ in their first",
    "let x int": "an abbreviation is written `let NAME = TEXT`",
    "set": "`set` needs `core`",
}
WORDING = {
    "uint<32>": "a 32-bit unsigned integer",
    "int<8|16>[]": "an 8-bit or 16-bit integer scalar or vector",
    "float[2|3]": "a float vector of 2 or 3 components",
    "bool|Event": "a bool or an OpTypeEvent",
    "Array<float,3>": "an array whose element type is a float and whose length is 3",
    "ptr<_,Input|Output>": "a typed pointer whose storage class is Input or Output",
    "T|Array<T>": "of the type of its result or an array whose element type is the type of its result",
}


@pytest.fixture(scope="module")
def grammar():
    return load(FOLDER)[0]


@pytest.fixture
def compiled(grammar, tmp_path):
    def compile_texts(*texts):
        (tmp_path / "signatures").mkdir(exist_ok=True)
        for name, text in zip("ab", texts, strict=False):
            (tmp_path / "signatures" / f"{name}.txt").write_bytes(text.encode())
        return compile_table(grammar, read_tables(grammar, tmp_path)[0])

    return compile_texts


@pytest.mark.parametrize("text", MISTAKES)
def test_a_wrong_line_stops_generation(compiled, text):
    with pytest.raises(CodegenError, match=r"^grammar/signatures/a\.txt:[23]: ") as caught:
        compiled(f"# A comment\n{text}")
    assert MISTAKES[text] in str(caught.value)


def test_an_instruction_belongs_to_one_table(compiled):
    with pytest.raises(CodegenError, match=r"b\.txt:1: OpNot has a signature in a\.txt too"):
        compiled("Not T <- T", "Not int <- int")


@pytest.mark.parametrize("term", WORDING)
def test_a_term_is_put_into_words(compiled, term):
    [function] = compiled(f"FNegate T <- {term}").functions
    assert function.branches[0][-1].expected == WORDING[term]


def test_what_the_grammar_lacks_is_skipped(compiled):
    module = compiled("Unheard Not FAdd! T <- T\nset unheard\nSin T <- T T T")
    assert [entry.name for entry, _ in module.rows[""]] == ["OpNot"]


def test_a_file_may_have_a_byte_order_mark_and_any_line_ends(compiled):
    plain = compiled("let x = int<32>\nNot SNegate x <- x").functions
    assert compiled("\ufefflet x = int<32>\r\nNot\r\n\tSNegate x <- x # why\r\n").functions == plain


def test_each_arrow_and_tilde_gives_its_functions(compiled):
    module = compiled(
        "Not int <- int\nSNegate int <~ int\nFNegate float <- ~float\nEmitVertex - <-"
    )
    names = [each.name for each in module.functions]
    assert names == ["check_not", "advise_s_negate", "check_f_negate", "advise_f_negate"]


def test_only_a_line_that_looks_past_types_says_so(compiled):
    module = compiled("Not int <- int\nSNegate int <- int@constant\nReadClockKHR int <- ~scope")
    assert [signature.reads_ids for _, signature in module.rows[""]] == [False, True, True]


def test_the_pinned_grammar_has_every_name_in_the_signatures(grammar):
    for table in read_tables(grammar, FOLDER):
        assert (table.skipped, compile_table(grammar, table).constants.absent) == ([], set())


def test_the_pinned_grammar_has_every_name_in_the_stage_limits(grammar):
    names = [name for table in grammar.tables.values() for name in table.by_name()]
    for limit in tomllib.loads((FOLDER / "opcode_stages.toml").read_text())["limit"]:
        patterns = [*limit["instructions"], *limit["stages"], *limit.get("modes", ())]
        assert [each for each in patterns if not matching(names, each.lstrip("-"))] == []


def test_a_private_set_brings_its_own_signatures(project):
    folder = project.root / "grammar"
    operand = {"kind": "IdRef", "name": 'Weight """ \\'}
    blend = {"instructions": [{"opname": "Blend", "opcode": 1, "operands": [operand]}]}
    (folder / "extinst.acme.grammar.json").write_text(json.dumps(blend))
    supplement = folder / "supplement.toml"
    supplement.write_text(supplement.read_text().replace("[imports]", '[imports]\nacme = "Acme"'))
    (folder / "signatures").mkdir()
    (folder / "signatures" / "acme.txt").write_text("set acme\nBlend float[] <- float<16>")
    assert project.codegen("generate") == 0
    lines = [
        '%set = OpExtInstImport "Acme"',
        "%float = OpTypeFloat 32",
        "%one = OpConstant %float 1",
        "%it = OpExtInst %float %set Blend %one",
    ]
    printed = project.python(
        "from spvtables._validate.live import check_instruction\n"
        f"module = spv.decode(spv.assemble({chr(10).join(lines)!r}))\n"
        "print(check_instruction(module, module[-1]))"
    )
    assert printed.startswith("Blend's weight")
    assert printed.endswith("is a float, but must be a 16-bit float")


def test_an_upgrade_lists_the_new_instructions_that_have_no_signature(project):
    (project.root / "grammar" / "signatures").mkdir()
    (project.root / "grammar" / "signatures" / "new.txt").write_text("Signed Misfit - <-")
    project.upstream.core["instructions"] += [
        {"opname": "OpSigned", "opcode": 900},
        {"opname": "OpBare", "opcode": 901},
        {"opname": "OpMisfit", "opcode": 902, "operands": [{"kind": "IdRef"}]},
    ]
    assert project.upgrade("two", "--dry-run") == 0
    section = project.out.partition("## New instructions without a signature")[2].partition("##")[0]
    assert [line for line in section.splitlines() if line[:1] == "-"] == [
        "- `OpBare`",
        "- `OpMisfit`",
    ]
