import random

import pytest

import spvtables as spv
from tests.support import DATA, words_of
from tests.support.expected import ACCEPTED, LISTINGS, REFUSED, constant
from tests.support.general_paths import assert_encoders_agree


def edge(name):
    return spv.decode(spv.assemble((DATA / "edges" / f"{name}.spvasm").read_bytes()))


@pytest.mark.parametrize("text", ACCEPTED)
def test_accepted(text):
    assert words_of(spv.assemble(text))[-len(ACCEPTED[text]) :] == ACCEPTED[text]


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:60])
def test_refused(text):
    with pytest.raises(spv.AssemblyError) as raised:
        spv.assemble(text)
    line, column, message = REFUSED[text]
    assert (raised.value.line, raised.value.column) == (line, column)
    assert message in raised.value.message


def test_the_same_bytes_as_the_reference_wrote():
    shaders = DATA / "shaders"
    assert (
        spv.assemble((shaders / "kernel.spvasm").read_bytes())
        == (shaders / "kernel.spv").read_bytes()
    )
    (raw,) = (path for _, flags, path in LISTINGS if "--raw-id" in flags)
    again = spv.assemble(raw.read_bytes(), target_env="opencl2.2", preserve_numeric_ids=True)
    assert again == (shaders / "kernel.spv").read_bytes()


def test_the_message_shows_the_line():
    with pytest.raises(spv.AssemblyError) as raised:
        spv.assemble("OpNop\r\n\tOpCapability Shadr ; why\r\n")
    assert str(raised.value).splitlines()[1:] == [" OpCapability Shadr ; why", "              ^"]


def test_numeric_ids():
    text = "%a = OpLabel %010 = OpLabel %1 = OpLabel %0x10 = OpLabel %08 = OpLabel ; %2"
    module = spv.decode(spv.assemble(text, preserve_numeric_ids=True))
    assert ([each.result for each in module], module.header.bound) == ([2, 8, 1, 16, 3], 17)


def test_strings_and_comments_across_the_batches_of_a_long_text():
    source = 'OpSourceContinued "a;\n' + "b\n" * 9000 + '" ; "\n'
    module = spv.decode(spv.assemble(source * 5))
    assert [each.operands for each in module] == [("a;\n" + "b\n" * 9000,)] * 5
    assert_encoders_agree(source * 5)


def test_versions():
    assert (edge("version-comment").header.version, edge("no-version").header.version) == (
        (1, 2),
        (1, 6),
    )
    assert spv.read_header(spv.assemble("; Version: 1.2", target_env="vulkan1.1")).version == (1, 3)
    with pytest.raises(spv.UnknownNameError, match=r"vulkan1\.1"):
        spv.assemble("OpNop", target_env="vulkan11")


def test_edges():
    assert edge("half-decimal")[1].words[3] == 0x34CC
    assert edge("hexfloat-plus")[1].operands == (3.0,)
    assert edge("crlf")[-1].operands == ("a\r\nb",)
    assert edge("backslash")[-1].operands == ("C:newx.glsl",)
    assert edge("alias")[1].name == "OpTypeAccelerationStructureKHR"
    with pytest.raises(spv.AssemblyError, match=r"2:20: .*0x1p\+128"):
        edge("inf-word")
    with pytest.raises(spv.AssemblyError, match="2:20: "):
        edge("hexfloat-no-exp")


@pytest.mark.parametrize(
    "text",
    [
        constant("Float 8 Float8E4M3EXT", "0x1p9"),
        "OpNop\nOpNop\0OpNop",
        "%4294967295 = OpLabel",
        'OpName %1 "\ud800"',
    ],
    ids=range(4),
)
def test_refused_though_the_reference_goes_on(text):
    with pytest.raises(spv.AssemblyError):
        spv.assemble(text, preserve_numeric_ids=True)


def test_accepted_though_the_reference_refuses():
    printf = '%1 = OpExtInstImport "NonSemantic.DebugPrintf" %2 = OpExtInst %3 %1 {} %4'
    assert spv.assemble(printf.format("DebugPrintf")) == spv.assemble(printf.format(1))
    assert spv.assemble("\ufeffOpCapability\u00a0Shader") == spv.assemble("OpCapability Shader")
    assert spv.assemble("; comment\rOpNop\r") == spv.assemble("OpNop")
    load = "%1 = OpCooperativeMatrixLoadTensorNV %2 %3 %4 %5 Volatile|Aligned 4 None"
    assert words_of(spv.assemble(load))[-3:] == [3, 4, 0]


@pytest.mark.parametrize("first_mention", ["", 'OpName %wide "wide"\n'])
@pytest.mark.parametrize("lines_between", [0, 8000])
def test_a_selector_keeps_its_first_type_across_batches(first_mention, lines_between):
    filler = "OpNop\n" * lines_between
    text = (
        f"{first_mention}%long = OpTypeInt 64 0\n%int = OpTypeInt 32 0\n{filler}"
        f"%wide = OpUndef %long\n{filler}%wide = OpUndef %int\n%narrow = OpUndef %int\n"
        "OpSwitch %wide %a 7 %a\nOpSwitch %narrow %a 7 %a\n"
    )
    assert [len(each.words) for each in spv.decode(spv.assemble(text))[-2:]] == [6, 5]
    assert_encoders_agree(text)


@pytest.mark.parametrize("width", [32, 64])
def test_both_paths_round_a_decimal_alike(width):
    generator = random.Random(width)
    literals = ["0", "-0.0", "+.5", "1e-45", "1e-320", "3.4028235e38", "0x1.8p+1"]
    for _ in range(200):
        literals.append(f"{generator.uniform(-9, 9):.12f}e{generator.randint(-46, 37)}")
        # A little above a tie of two singles, and so near that its double is the tie itself.
        tie = 1 + (2 * generator.randrange(1 << 23) + 1) / (1 << 24)
        literals.append(f"{tie:.30f}1")
    lines = [f"%{at} = OpConstant %t {each}\n" for at, each in enumerate(literals)]
    text = f"%t = OpTypeFloat {width}\n{''.join(lines)}"
    assert len(spv.decode(spv.assemble(text))) == 1 + len(literals)
    assert_encoders_agree(text)


@pytest.mark.parametrize("literal", ["1e309", "-1e309", "inf", "nan", "1_0.0", "1e"])
@pytest.mark.parametrize("width", [32, 64])
def test_what_only_python_reads_as_a_float_is_refused(width, literal):
    with pytest.raises(spv.AssemblyError, match=literal):
        spv.assemble(f"%t = OpTypeFloat {width}\n%c = OpConstant %t {literal}\n")


@pytest.mark.parametrize("name", ["x", "%", "%a%b", "%a-b", "a%"])
def test_a_bad_id_is_refused_in_any_batch(name):
    filler = "OpNop\n" * 8000
    with pytest.raises(spv.AssemblyError) as raised:
        spv.assemble(f"OpBranch %a\n{filler}OpBranch {name}\n{filler}OpBranch %b\n")
    assert raised.value.line == 8002
