"""A lit, textured fragment shader, against lavapipe's time for the same draw."""

from collections.abc import Iterator

import spvtables as spv
from benchmarks.measuring import PEER, Bench, Row, best_of, timed
from examples import draw_floor
from tests.conformance import lavapipe
from tests.conformance.lavapipe.floor import floor_resources

SIZE = 512, 512
# lavapipe compiles the shader during its first draw, which is not counted.
DRAWS = 4


def lit_floor(bench: Bench) -> Iterator[Row]:
    """Our time is from the module's bytes to the pixels. lavapipe's is the draw alone."""
    code, inputs = draw_floor.SHADER.read_bytes(), {"uv": draw_floor.grid(*SIZE)}
    ours, theirs = floor_resources()
    clocks = {
        "unchecked": timed(lambda: spv.run(code, ours, inputs=inputs, check=False)),
        "checked": timed(lambda: spv.run(code, ours, inputs=inputs)),
        PEER: lambda: 1000 * lavapipe.draw(code, theirs, SIZE, rounds=DRAWS).seconds,
    }
    best = best_of(max(bench.rounds, 3), clocks)
    title, against = f"Draw a lit, textured floor at {SIZE[0]} by {SIZE[1]}", "lavapipe's draw"
    yield Row(f"{title}, `check=False`", against, best["unchecked"], best[PEER], "ms", 100, 20)
    yield Row(f"{title}, with checks", against, best["checked"], best[PEER])


GROUPS = [lit_floor]
