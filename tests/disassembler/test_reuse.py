"""Printers outlast a call, and must carry nothing over to the next."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import spvtables as spv
from spvtables._disassembler import printer
from tests.support.general_paths import assert_printers_agree

TEMPLATE = """\
%1 = OpExtInstImport "{set}"
OpName %{name} "{name}"
%{type} = {declaration}
%{name} = OpConstant %{type} {value}
%4 = OpExtInst %{type} %1 {call} %{name}
"""
# The same ids, first words and instruction number, with other meanings.
TEXTS = [
    TEMPLATE.format(
        set="GLSL.std.450",
        name="a",
        type="float",
        declaration="OpTypeFloat 32",
        value=1.5,
        call="Round",
    ),
    TEMPLATE.format(
        set="OpenCL.std", name="b", type="int", declaration="OpTypeInt 32 1", value=-7, call="acosh"
    ),
]


def round_trip(text):
    return spv.disassemble(spv.assemble(text), header=False, indent=False)


def test_each_module_is_printed_from_its_own_tables():
    assert [round_trip(text) for text in TEXTS * 2] == TEXTS * 2


def test_a_refused_module_does_not_disturb_the_next():
    with pytest.raises(spv.DecodeError, match="the id 0"):
        round_trip(TEXTS[0].replace("OpName %a", "OpName !0"))
    assert round_trip(TEXTS[0]) == TEXTS[0]


def test_threads_do_not_share_printers():
    texts = [text + "OpNop\n" * 200 for text in TEXTS]
    binaries = [spv.assemble(text) for text in texts] * 200
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = pool.map(
                lambda data: spv.disassemble(data, header=False, indent=False), binaries
            )
            assert list(found) == texts * 200
    finally:
        sys.setswitchinterval(interval)


def test_idle_printers_let_go_of_the_module():
    round_trip(TEXTS[0] + f'OpSourceExtension "{"long" * 100}"')
    presses = [press for idle in printer._IDLE.values() for press in idle]
    assert presses
    for press in presses:
        assert not (press._loaded or press._ink.ids or press._ink.results)
        assert not hasattr(press._ink, "outline")
        assert all(head >> 16 < 100 for head in press)


@pytest.mark.parametrize(
    "line",
    [
        'OpSource GLSL 450 %1 "a \\"b\\"\n"',
        'OpModuleProcessed "step"',
        'OpDecorateString %1 UserSemantic "uv"',
        'OpDecorateString %1 UserTypeGOOGLE "structuredbuffer:<float>"',
        "OpDecorateId %1 CounterBuffer %1",
    ],
)
def test_lines_that_compilers_add_need_no_general_path(line, monkeypatch):
    text = f'%1 = OpString "file"\n{line}\n'
    assert_printers_agree(spv.assemble(text))
    monkeypatch.setattr(printer.Printer, "general_line", lambda *_: "general")
    assert round_trip(text) == text
