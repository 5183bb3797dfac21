"""Graphviz takes every picture that we write, and shows names as they are."""

import base64
import re
import subprocess
from xml.etree import ElementTree

import pytest

import spvtables as spv
from spvtables._cli.main import main
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_DRAWN_LINES
from spvtables._graphs import dot
from spvtables._graphs.drawing import draw_flows
from spvtables._graphs.reading import all_flows
from tests.conformance import reference
from tests.support import EXAMPLE_SHADERS, pictures

REAL = reference.inputs("*.spv") + reference.inputs("*.spvasm")
BATCHES = 8
# Of a library's thousands of functions, `dot` gets those with the most blocks.
MOST_FUNCTIONS = 20


def drawn(*graphs):
    """One run of `dot` takes many graphs. It must not so much as warn."""
    text = "".join(graphs).encode()
    done = subprocess.run(["dot", "-Tsvg"], input=text, capture_output=True, check=True)
    assert done.stderr == b""
    assert done.stdout.count(b"</svg>") == len(graphs)
    return done.stdout


def texts_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("batch", range(BATCHES))
def test_dot_takes_real_modules(batch):
    graphs = []
    for binary in filter(None, map(reference.binary_of, REAL[batch::BATCHES])):
        module = spv.decode(binary)
        flows = sorted(all_flows(module), key=lambda flow: len(flow.blocks))
        graphs.append(dot.write(draw_flows(flows[-MOST_FUNCTIONS:], MAX_DRAWN_LINES)))
        graphs.append(spv.call_graph(module).to_dot())
    drawn(*graphs)


@pytest.mark.parametrize("changes", [0, 3])
def test_dot_takes_seeded_control_flow(changes):
    modules = (pictures.seeded_module(seed, changes) for seed in range(100))
    drawn(*(spv.control_flow(module, "main").to_dot() for module in modules))


def test_dot_takes_deep_nesting_and_tall_blocks():
    tall = pictures.module_from(*["OpNop"] * 20_000, "OpReturn")
    modules = (pictures.nested_selections(40), tall)
    drawn(*(spv.control_flow(module, "main").to_dot() for module in modules))


@pytest.mark.parametrize("name", pictures.HOSTILE_NAMES, ids=ascii)
def test_names_are_drawn_as_they_are(name):
    module = pictures.module_named(name)
    for graph in (spv.control_flow(module, name), spv.call_graph(module)):
        assert printable(name) in texts_in(drawn(graph.to_dot()))


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_the_command_runs_dot(tmp_path, suffix, start):
    output = tmp_path / f"steps.{suffix}"
    assert main(["graph", str(EXAMPLE_SHADERS / "steps.spv"), "-o", str(output)]) == 0
    assert output.read_bytes().startswith(start)


def test_a_notebook_gets_a_picture():
    page = spv.control_flow(spv.load(EXAMPLE_SHADERS / "steps.spv"), "main")._repr_html_()
    svg = base64.b64decode(re.search(r'src="data:image/svg\+xml;base64,(.*?)"', page)[1])
    assert {"main", "loop", "true", "OpReturn"} <= set(texts_in(svg))
