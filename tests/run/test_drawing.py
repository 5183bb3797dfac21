"""Vertex and fragment shaders."""

import numpy as np
import pytest

import spvtables as spv
from spvtables._run import survey
from tests.support.glsl import glsl

VERTEX = glsl(
    """
    layout(location = 0) in vec3 position;
    layout(location = 1) in int kind;
    layout(location = 2) in mat2 turn;
    layout(location = 0) out Varyings { vec2 turned; flat int code; } next;
    void main() {
        gl_Position = vec4(position, 1);
        next.turned = turn * position.xy;
        next.code = kind * 100 + gl_InstanceIndex * 10 + gl_VertexIndex;
    }
    """,
    "vert",
)
GIVEN = {"position": np.arange(9.0).reshape(3, 3), 1: [-1, 0, 1], "turn": [[0, 1], [-1, 0]]}


def fragment(body, outside=""):
    return glsl(
        f"layout(location = 0) out vec4 color; {outside}\nvoid main() {{ vec2 p = gl_FragCoord.xy;\n{body}\n}}",
        "frag",
    )


def test_vertices():
    outputs = spv.run(VERTEX, inputs={**GIVEN, spv.BuiltIn.InstanceIndex: 2}).outputs
    assert list(outputs) == ["gl_Position", "next.turned", "next.code"]
    assert outputs[spv.BuiltIn.Position].tolist() == [[0, 1, 2, 1], [3, 4, 5, 1], [6, 7, 8, 1]]
    assert outputs[0].tolist() == outputs["turned"].tolist() == [[-1, 0], [-4, 3], [-7, 6]]
    assert outputs[1].tolist() == [-80, 21, 122]
    turned = spv.run(VERTEX, inputs={**GIVEN, "turn": np.array([[0, -1], [1, 0]])}, transpose=True)
    assert (turned.outputs[0] == outputs[0]).all()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"position": [0, 0, 0], 2: GIVEN["turn"]}, "needs the input int kind at location 1"),
        ({**GIVEN, "knd": 1}, "did you mean kind"),
        ({**GIVEN, "kind": 1}, "given twice"),
        ({**GIVEN, 1: [0.5] * 3}, "needs int32, not float64"),
        ({**GIVEN, 1: 2**31}, "does not fit int32"),
        ({**GIVEN, 1: [0, 1]}, r"is for \(2,\) invocations"),
        ({**GIVEN, "position": np.zeros((3, 2))}, r"shape \(count, 3\), not \(3, 2\)"),
        ({**GIVEN, "turn": np.eye(2)}, "transpose"),
        ({**GIVEN, "position": [0, 0, 0], 1: 0}, "give size=count"),
    ],
)
def test_wrong_inputs(inputs, message):
    with pytest.raises(spv.SpirvError, match=message):
        spv.run(VERTEX, inputs=inputs)


@pytest.mark.parametrize("size", [(6, 4), (7, 5), (1, 1)])
def test_derivatives_reach_the_edge(size, monkeypatch):
    monkeypatch.setattr(survey, "_LANES", 32)
    module = fragment(
        "color = vec4(dFdxFine(p.x * p.y), dFdyCoarse(p.x * p.y), dFdx(v) - dFdy(v), fwidth(v) + p.y);",
        "layout(location = 0) in float v;",
    )
    y, x = np.indices(size[::-1])
    found = spv.run(module, inputs={"v": 2.0 * x - 3 * y}).outputs["color"]
    slope = np.full(x.shape, 5 * (size != (1, 1)))
    assert (found == np.stack([y + 0.5, x // 2 * 2 + 0.5, slope, slope + y + 0.5], axis=-1)).all()


def test_helpers_and_discarded_pixels_have_no_effects():
    module = fragment(
        "if (p.x < 1) demote; color = vec4(dFdx(p.x)); atomicAdd(count, 1);\n"
        "if (p.y > 2) discard; gl_FragDepth = gl_FragCoord.z / 2;",
        "layout(binding = 0) buffer B { uint count; };",
    )
    result = spv.run(module, {"count": 0}, size=(3, 3))
    assert result["count"] == 6
    assert result.discarded.tolist() == [[True, False, False]] * 2 + [[True] * 3]
    assert (result.outputs[0][..., 0] == ~result.discarded).all()
    assert (result.outputs["gl_FragDepth"] == 0.25 * ~result.discarded).all()
    assert "<img" in result._repr_html_()


@pytest.mark.parametrize(
    ("body", "kind", "invocation", "message"),
    [
        ("if (p.x < 3) color = vec4(1);", "uninitialized", (3, 0), "never writes its output color"),
        ("color.rgb = vec3(1);", "uninitialized", (0, 0), "color.w, which was never set"),
        (
            "color = vec4(0); if (p.x > 1) color.x = dFdx(p.x);",
            "undefined-result",
            (1, 0),
            "diverged",
        ),
    ],
)
def test_faults(body, kind, invocation, message):
    with pytest.raises(spv.RunError, match=message) as caught:
        spv.run(fragment(body), size=(4, 2))
    assert [(each.kind, each.invocation) for each in caught.value.findings] == [(kind, invocation)]


def test_a_pixel_that_writes_no_output_counts_once():
    with pytest.raises(spv.RunError, match=r"\n  1 more invocation does the same"):
        spv.run(fragment("if (p.x < 3) color = vec4(1);"), size=(4, 2))


def test_a_branch_that_whole_quads_take_is_fine():
    module = fragment(
        "vec4 unset; color = unset; color = vec4(0); if (p.x > 2) color.x = dFdx(p.x);"
    )
    assert spv.run(module, size=(4, 2)).outputs[0][0, :, 0].tolist() == [0, 0, 1, 1]


def test_a_helper_does_not_retry_for_ever():
    body = "color = vec4(0); for (uint old = 1, seen; (seen = atomicCompSwap(n, old, old + 1)) != old;) old = max(seen, 1);"
    module = fragment(body, "layout(binding = 0) buffer B { uint n; };")
    assert spv.run(module, {"n": 1}, size=(3, 1), max_steps=50)["n"] == 4


def test_a_demoted_invocation_knows_that_it_is_a_helper():
    module = fragment(
        "float a = float(gl_HelperInvocation); if (p.x < 1) demote; color = vec4(dFdx(a), dFdx(float(gl_HelperInvocation)), 0, 0);"
    )
    assert spv.run(module, size=(2, 2)).outputs[0][0, 1, :2].tolist() == [0, -1]
