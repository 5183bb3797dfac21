"""What is built computes what numpy and Python compute."""

import numpy
import pytest

import spvtables as spv
from tests.support import expressions, kernels, ranges


@pytest.mark.parametrize("seed", range(60))
def test_random_expressions(seed):
    module, buffers, slot, expected = expressions.case(seed)
    assert spv.run(module, buffers)[slot].tolist() == expected.tolist()


@pytest.mark.parametrize("seed", range(16))
def test_random_loops_count_as_range_does(seed):
    module, buffers, slot, expected = ranges.case(seed)
    assert spv.run(module, buffers, max_steps=10_000)[slot].tolist() == expected.tolist()


@pytest.mark.parametrize("name", kernels.COMPUTE)
def test_an_example_equals_numpy(name, tmp_path):
    job = kernels.COMPUTE[name]()
    code = kernels.built(name, tmp_path)
    done = spv.run(code, job.buffers, groups=job.groups, push_constants=job.push_constants)
    numpy.testing.assert_allclose(done[job.slot], job.expected, rtol=1e-5)


def test_the_fragment_example_equals_numpy(tmp_path):
    pixels = numpy.random.default_rng(0).random((4, 4, 4), "f")
    pixels[1, 2, 3] = 0
    uv = (numpy.stack(numpy.mgrid[:4, :4][::-1], axis=-1).astype("f") + 0.5) / 4
    look = {"centre": (0.5, 0.5), "radius": 0.75, "saturation": 0.25}
    resources = {(0, 0): spv.Texture(pixels, filter="nearest"), (0, 1): look}
    done = spv.run(kernels.built("vignette", tmp_path), resources, inputs={0: uv})
    t = numpy.linalg.norm(uv - 0.5, axis=-1, keepdims=True) / 0.75
    grey = (pixels[..., :3] @ [0.2126, 0.7152, 0.0722])[..., None]
    color = (0.75 * grey + 0.25 * pixels[..., :3]) * (1 - t * t * (3 - 2 * t))
    kept = pixels[..., 3] >= 0.1
    assert done.discarded.tolist() == (~kept).tolist()
    numpy.testing.assert_allclose(done.outputs[0][kept][:, :3], color[kept], rtol=1e-5)


@pytest.mark.parametrize("name", [*kernels.COMPUTE, "vignette"])
def test_an_example_is_about_as_short_as_its_glsl(name):
    python, glsl = (len("".join(each.read_text().split())) for each in kernels.sources(name))
    assert python <= 1.3 * glsl
