from xml.etree import ElementTree

import pytest

import spvtables as spv
from spvtables._core.limits import MAX_NOTEBOOK_ROWS
from tests.support import DATA, EXAMPLE_SHADERS, module_of
from tests.support.pictures import HOSTILE_NAMES, module_named, nested_selections


@pytest.fixture(autouse=True)
def without_dot(monkeypatch):
    monkeypatch.setenv("PATH", "")


def shown(value):
    """The text that a reader sees. The markup must be well formed, and only our own."""
    root = ElementTree.fromstring(value._repr_html_())
    assert {each.tag for each in root.iter()} <= {"pre", "b", "span"}
    return "".join(root.itertext())


def test_a_module_shows_as_its_listing():
    module = spv.load(EXAMPLE_SHADERS / "tint.spv")
    title, _, listing = shown(module).partition("\n")
    assert f"<{title}>" == repr(module)
    assert listing + "\n" == spv.disassemble(module, header=False)


def test_a_large_module_shows_only_its_start():
    lines = shown(module_of(f'%1 = OpString "{"x" * 50_000}"\n' + "OpNop\n" * 5199)).splitlines()
    assert (len(lines), lines[-1]) == (MAX_NOTEBOOK_ROWS + 2, "... and 5,000 more")
    assert max(map(len, lines)) < 300


def test_a_module_that_does_not_fit_the_grammar_shows():
    assert "OpUnknown(" in shown(spv.load(DATA / "edges" / "unknown-opcode.spv"))


def test_a_report_shows_as_it_prints():
    wrong = spv.validate(module_of('OpEntryPoint Vertex %1 "<script>&"'))
    assert "<script>&" in str(wrong)
    for report in (wrong, spv.validate(spv.load(EXAMPLE_SHADERS / "tint.spv"))):
        assert shown(report) == str(report)


def test_without_dot_a_graph_shows_as_text():
    module = spv.load(EXAMPLE_SHADERS / "steps.spv")
    assert "main  ; entry point\n  -> next(u1;\n" in shown(spv.call_graph(module))
    flow = spv.control_flow(module, "next")
    assert f"  -> %{flow.edges[0].target} (default)\n" in shown(flow)
    large = shown(spv.control_flow(nested_selections(150), "main"))
    assert len(large.splitlines()) == MAX_NOTEBOOK_ROWS + 2


@pytest.mark.parametrize("name", HOSTILE_NAMES, ids=ascii)
def test_names_stay_text(name):
    module = module_named(name)
    for value in (module, spv.control_flow(module, name), spv.call_graph(module)):
        assert shown(value).replace("\n", "").isprintable()
    assert not name.isprintable() or name in shown(spv.call_graph(module))
