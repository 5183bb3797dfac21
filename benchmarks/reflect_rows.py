"""Reflection, and packing a block."""

import os
import shutil
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import spvtables as spv
from benchmarks.measuring import PEER, Bench, Clock, Row, best_pair, command, measure, timed
from spvtables._cli.main import main
from tests.support.alike import many_entry_points

LIT = Path(__file__).parent.parent / "examples" / "shaders" / "lit.spv"
PACKS = 1000
CAMERA_BLOCK = """
    OpMemberName %block 0 "view"  OpMemberName %block 1 "eye"  OpMemberName %block 2 "time"
    OpMemberDecorate %block 0 Offset 0  OpMemberDecorate %block 0 MatrixStride 16
    OpMemberDecorate %block 1 Offset 64  OpMemberDecorate %block 2 Offset 76
    %float = OpTypeFloat 32  %vec3 = OpTypeVector %float 3  %vec4 = OpTypeVector %float 4
    %mat4 = OpTypeMatrix %vec4 4  %block = OpTypeStruct %mat4 %vec3 %float
    %pointer = OpTypePointer PushConstant %block  %camera = OpVariable %pointer PushConstant
"""
CAMERA = {"view": [[1.0, 2.0, 3.0, 4.0]] * 4, "eye": [5.0, 6.0, 7.0], "time": 0.5}
SCENE = {
    "ambient": 0.5,
    "shift": (1.0, 2.0, 3.0),
    "turn": [(0.0, 1.0, 0.0), (0.0, 0.0, 2.0), (3.0, 0.0, 0.0)],
    "lights": [
        {"position": (1.0, 0.0, 0.0), "power": 10.0},
        {"position": (0.0, 1.0, 1.0), "power": 100.0},
    ],
}


def shaders(bench: Bench) -> Iterator[Row]:
    program = shutil.which("spirv-cross")
    if program is None:
        raise SystemExit("spirv-cross is missing: install Debian's package of that name")
    paths = [
        path
        for path in bench.shaders
        if not subprocess.run([program, path, "--reflect"], capture_output=True).returncode
    ]
    binaries = [path.read_bytes() for path in paths]
    processes = [command(program, path, "--reflect") for path in paths]
    ms = best_pair(
        bench.rounds,
        timed(lambda: [spv.reflect(spv.decode(data)) for data in binaries]),
        timed(lambda: [run() for run in processes]),
    )
    work = f"`decode` and `reflect`, {len(paths)} shaders"
    each = (total / len(paths) for total in ms)
    yield Row(work, "a `spirv-cross --reflect` process each", *each, "ms", 0.5, 0.2)


def camera_by_hand(camera: dict) -> bytes:
    x, y, z, w = camera["view"]
    return struct.pack("<16f3ff", *x, *y, *z, *w, *camera["eye"], camera["time"])


def scene_by_hand(scene: dict) -> bytes:
    x, y, z = scene["turn"]
    first, second = scene["lights"]
    return struct.pack(
        "<f12x3f4x3f4x3f4x3f4x4f4f",
        scene["ambient"],
        *scene["shift"],
        *(x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]),
        *first["position"],
        first["power"],
        *second["position"],
        second["power"],
    )


def packing(bench: Bench) -> Iterator[Row]:
    camera = spv.reflect(spv.decode(spv.assemble(CAMERA_BLOCK))).push_constants[0]
    scene = spv.pipeline([spv.load(LIT)]).bindings[0]
    for work, block, values, by_hand, must, aim in (
        ("a `mat4`, a `vec3` and a `float`", camera, CAMERA, camera_by_hand, 3.0, None),
        ("a row-major matrix and an array of structs", scene, SCENE, scene_by_hand, None, 3.0),
    ):
        pack = spv.HostLayout(block.type).pack
        assert pack(values) == by_hand(values)
        ours, theirs = median_pair(
            5 * bench.rounds, repeatedly(pack, values), repeatedly(by_hand, values)
        )
        work = f"`HostLayout.pack`, {PACKS:,} blocks with {work}"
        yield Row(work, "`struct.pack` by hand", ours, theirs, "ms", must, aim)


def median_pair(rounds: int, ours: Clock, theirs: Clock) -> tuple[float, float]:
    """The round with the median ratio. In runs this short, one side's best may be a lucky spell."""
    pairs = [(measure("ours", ours), measure(PEER, theirs)) for _ in range(rounds)]
    return sorted(pairs, key=lambda pair: pair[0] / pair[1])[rounds // 2]


def repeatedly(pack: Callable[[dict], bytes], values: dict) -> Clock:
    """Processor time, since being set aside once costs more than a whole run."""

    def clock() -> float:
        start = time.process_time()
        for _ in range(PACKS):
            pack(values)
        return 1000 * (time.process_time() - start)

    return clock


def many_variables(size: int) -> bytes:
    """As many variables of one block as that has members."""
    numbers = range(size)
    text = 'OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"\n'
    text += "".join(
        f"OpMemberDecorate %B {n} Offset {4 * n} OpDecorate %v{n} Binding {n}\n" for n in numbers
    )
    text += f"%uint = OpTypeInt 32 0 %B = OpTypeStruct {'%uint ' * size}\n"
    text += "%void = OpTypeVoid %fn = OpTypeFunction %void %p = OpTypePointer StorageBuffer %B\n"
    text += "".join(f"%v{n} = OpVariable %p StorageBuffer\n" for n in numbers)
    return spv.assemble(
        text + "%main = OpFunction %void None %fn %l = OpLabel OpReturn OpFunctionEnd"
    )


def growth(bench: Bench) -> Iterator[Row]:
    def clock(arguments: str, path: Path) -> Clock:
        def run() -> None:
            with open(os.devnull, "w") as sink, redirect_stdout(sink), redirect_stderr(sink):
                main([*arguments.split(), str(path)])

        return timed(run)

    with tempfile.TemporaryDirectory() as folder:
        for make, what, commands in (
            (many_entry_points, "entry points over {} buffers", ("layout --c", "info", "pipeline")),
            (many_variables, "variables of one block of {} members", ("layout",)),
        ):
            paths = [Path(folder, f"{size}.spv") for size in (2000, 200)]
            for path in paths:
                path.write_bytes(make(int(path.stem)))
            for each in commands:
                ms = best_pair(3, *(clock(each, path) for path in paths))
                yield Row(f"`{each}`, 2,000 {what.format('2,000')}", "200 of each", *ms, "ms", 20)


GROUPS = (shaders, packing, growth)
