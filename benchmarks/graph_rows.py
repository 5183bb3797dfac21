"""The time that source places and control flow take on ten times the input."""

from collections.abc import Iterator

import spvtables as spv
from benchmarks.measuring import Bench, Row, best_pair, timed

_BLOCKS = 1000
_LIMIT = 1.5


def _ladder(blocks: int) -> bytes:
    """One function in which each block has a source line, and may leave for the last block."""
    text = "x += 1;\n" * blocks
    lines = ['%file = OpString "a"', f'OpSource GLSL 450 %file "{text}"', 'OpName %main "main"']
    lines.append("%main = OpFunction %void None %type")
    for at in range(blocks):
        lines += [f"%b{at} = OpLabel", f"OpLine %file {at + 1} 0"]
        lines.append(f"OpBranchConditional %true %b{at + 1} %b{blocks}")
    return spv.assemble("\n".join([*lines, f"%b{blocks} = OpLabel", "OpReturn", "OpFunctionEnd"]))


def _places(binary: bytes) -> object:
    module = spv.decode(binary)
    return [spv.source_of(module, each) for each in module]


def _picture(binary: bytes) -> object:
    return spv.control_flow(spv.decode(binary), "main").to_dot()


def tenfold(bench: Bench) -> Iterator[Row]:
    small, large = _ladder(_BLOCKS), _ladder(10 * _BLOCKS)
    for title, work in (("source_of, 10,000 blocks", _places), ("graph, 10,000 blocks", _picture)):
        once = timed(lambda work=work: work(large))
        ten_times = timed(lambda work=work: [work(small) for _ in range(10)])
        ms = best_pair(min(bench.rounds, 3), once, ten_times)
        yield Row(title, "10 x 1,000 blocks", *ms, "ms", _LIMIT)


GROUPS = (tenfold,)
