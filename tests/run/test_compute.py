"""What compute shaders give, against the same in Python."""

import gc
import operator
import tracemalloc
from functools import reduce

import numpy as np
import pytest

import spvtables as spv
from spvtables._run import rounds, survey
from spvtables._run.memory import history
from tests.support import DATA
from tests.support.glsl import glsl
from tests.support.timed_kernels import kernel


def shader(body, outside="", local=8, flags="-g"):
    return glsl(
        f"layout(local_size_x = {local}) in; layout(binding = 0) coherent buffer Y {{ uint y[]; }};\n"
        f"{outside}\nvoid main() {{ uint i = gl_GlobalInvocationID.x, l = gl_LocalInvocationID.x;\n{body}\n}}",
        flags=flags,
    )


def y_after(module, count=8, **options):
    checked, plain = (
        spv.run(module, {"y": np.zeros(count, "u4")}, check=check, **options)["y"].tolist()
        for check in (True, False)
    )
    assert checked == plain
    return checked


def test_the_kernels():
    found = {}
    for name in ("scale", "sum", "product", "histogram"):
        data, buffers, groups = kernel(name)
        found[name] = buffers[0, 0], spv.run(data, buffers, groups=groups)[0, 1]
    x, y = found["scale"]
    assert (y == 2 * x + 1).all()
    x, y = found["sum"]
    assert (y == x.reshape(-1, 128).sum(axis=1)).all()
    x, y = (each.reshape(128, 128) for each in found["product"])
    np.testing.assert_allclose(y, x @ x, rtol=1e-5)
    x, y = found["histogram"]
    assert (y == np.bincount((x * 2654435761 + x) >> 24)).all()


@pytest.mark.parametrize("flags", ["-g", "-Os"], ids=["variables", "phis"])
def test_control_flow(flags):
    module = shader(
        """
        uint a = 1, b = 2, seen[4] = uint[](0, 0, 0, 0);
        for (uint k = 0; k < 9; k++) {
            if (k == i) continue;
            if (k > 2 * i) break;
            uint swap = a; a = b; b = swap;
            switch ((i + k) % 4) { case 0: a += 3; case 1: b *= 2; break; case 2: continue; default: a ^= k; }
            seen[a % 4] += steps(b, a);
        }
        y[i] = a + 100 * b + 10000 * seen[i % 4];
        """,
        "uint steps(uint n, inout uint a) { for (uint c = 0;; c++) { if (n < 2) return c; n /= 2; a++; } }",
        flags=flags,
    )

    def expected(i):
        a, b, seen = 1, 2, [0] * 4
        for k in (k for k in range(9) if k != i and k <= 2 * i):
            a, b, case = b, a, (i + k) % 4
            if case != 2:
                a, b = (a + 3 * (case == 0), 2 * b) if case < 2 else (a ^ k, b)
                seen[a % 4] += b.bit_length() - 1
                a += b.bit_length() - 1
        return a + 100 * b + 10000 * seen[i % 4]

    assert y_after(module, 16, groups=2) == list(map(expected, range(16)))


def test_ids_over_several_batches(monkeypatch):
    monkeypatch.setattr(survey, "_LANES", 60)
    module = glsl("""
        layout(local_size_x_id = 0, local_size_y = 3, local_size_z = 2) in;
        layout(binding = 0) buffer Y { uvec4 y[]; };
        void main() {
            uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, at = gl_GlobalInvocationID;
            y[(at.z * size.y + at.y) * size.x + at.x] = uvec4(gl_WorkGroupID, gl_LocalInvocationIndex);
        }
    """)
    done = []
    given = {"y": np.zeros((4 * 9 * 8, 4), "u4")}
    result = spv.run(
        module,
        given,
        groups=(4, 3, 2),
        spec_constants={0: 2},
        progress=lambda *now: done.append(now),
    )
    z, y, x = np.indices((4, 9, 8)).reshape(3, -1)
    assert ([x // 2, y // 3, z // 2, (z % 2 * 3 + y % 3) * 2 + x % 2] == result["y"].T).all()
    assert done == [(each, 288) for each in (60, 120, 180, 240, 288)]


def fold(function, values, start):
    return reduce(function, values, start) % 2**32


# GLSL -> Python, of the lane's place and of each active lane's value by its place.
SUBGROUP_CASES = {
    "subgroupAdd(v)": lambda p, v: sum(v.values()),
    "subgroupInclusiveMul(v)": lambda p, v: fold(operator.mul, [v[k] for k in v if k <= p], 1),
    "subgroupExclusiveAnd(v)": lambda p, v: fold(operator.and_, [v[k] for k in v if k < p], -1),
    "uint(subgroupMin(int(v) - 40))": lambda p, v: (min(v.values()) - 40) % 2**32,
    "uint(subgroupInclusiveMax(float(v)))": lambda p, v: max(v[k] for k in v if k <= p),
    "subgroupBroadcastFirst(v)": lambda p, v: v[min(v)],
    "uint(subgroupElect())": lambda p, v: p == min(v),
    "uint(subgroupAll(v > 9)) + 2 * uint(subgroupAny(v > 90))": lambda p, v: (min(v.values()) > 9)
    + 2 * (max(v.values()) > 90),
    "uint(subgroupAllEqual(uvec2(1, v / 64)))": lambda p, v: len({x // 64 for x in v.values()})
    == 1,
    "subgroupBallot(v > 50)[p / 32]": lambda p, v: sum(
        1 << k % 32 for k in v if v[k] > 50 and k // 32 == p // 32
    ),
    "subgroupBallotExclusiveBitCount(subgroupBallot(true))": lambda p, v: sum(k < p for k in v),
    "subgroupShuffle(v, subgroupBallotFindMSB(subgroupBallot(true)))": lambda p, v: v[max(v)],
    "subgroupBallotBitCount(gl_SubgroupLeMask)": lambda p, v: p + 1,
    "uint(subgroupInverseBallot(uvec4(5)))": lambda p, v: p % 32 in (0, 2),
}


@pytest.mark.parametrize("size", [1, 4, 7, 32, 128])
def test_subgroup_operations_see_the_active_lanes(size):
    count = len(SUBGROUP_CASES)
    lines = "\n".join(f"y[{count} * i + {at}] = {text};" for at, text in enumerate(SUBGROUP_CASES))
    module = shader(
        f"uint v = i * 37 % 101, p = gl_SubgroupInvocationID;\nif (v % 3 != 0) {{\n{lines}\n}}",
        local=150,
    )
    found = np.reshape(y_after(module, 300 * count, groups=2, subgroup_size=size), (300, count))
    for i in (i for i in range(300) if i * 37 % 101 % 3):
        place = i % 150 % size
        mates = range(i - place, min(i - place + size, i // 150 * 150 + 150))
        values = {at: k * 37 % 101 for at, k in enumerate(mates) if k * 37 % 101 % 3}
        assert found[i].tolist() == [each(place, values) for each in SUBGROUP_CASES.values()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("subgroupShuffleXor(i, 5)", [5, 4, 7, 6, 1, 0, 3, 2]),
        ("l < 2 ? 9 : up", [9, 9, 0, 1, 2, 3, 4, 5]),
        ("subgroupRotate(i, 3)", [3, 4, 5, 6, 7, 0, 1, 2]),
        ("subgroupClusteredRotate(i, 1, 4)", [1, 2, 3, 0, 5, 6, 7, 4]),
        ("subgroupClusteredAdd(i, 2)", [1, 1, 5, 5, 9, 9, 13, 13]),
        (
            "subgroupQuadBroadcast(i, 2) * 10 + subgroupQuadSwapVertical(i)",
            [22, 23, 20, 21, 66, 67, 64, 65],
        ),
    ],
)
def test_moves_between_lanes(text, expected):
    module = shader(f"uint up = subgroupShuffleUp(i, 2); y[i] = {text};")
    assert y_after(module, subgroup_size=8) == expected


def test_lanes_meet_again_after_a_loop_and_a_call():
    module = shader(
        "for (uint k = 0;; k++) { y[i] += subgroupAdd(1); if (k == l) break; }\n"
        "y[i] += early(l); y[i] += 1000 * subgroupAdd(1);",
        "uint early(uint l) { if (l < 3) return 100 * subgroupAdd(1); return 0; }",
    )
    assert y_after(module) == [8000 + 300 * (i < 3) + sum(range(8 - i, 9)) for i in range(8)]


@pytest.mark.parametrize("cells", [1, 40])
@pytest.mark.parametrize(
    ("call", "update"),
    [
        ("atomicAdd(y[c], v)", operator.add),
        ("atomicXor(y[c], v)", operator.xor),
        ("atomicMax(y[c], v)", max),
        ("atomicExchange(y[c], v)", lambda old, v: v),
        ("atomicCompSwap(y[c], v % 3, v % 5)", lambda old, v: v % 5 if old == v % 3 else old),
    ],
)
def test_atomics_take_turns(call, update, cells):
    module = shader(
        f"uint v = i * 37 % 101, c = v % cells; y[40 + i] = {call};",
        "layout(constant_id = 0) const uint cells = 1;",
        100,
    )
    expected = [0] * 40
    for v in (i * 37 % 101 for i in range(300)):
        expected.append(expected[v % cells])
        expected[v % cells] = update(expected[v % cells], v)
    assert y_after(module, 340, groups=3, spec_constants={0: cells}) == expected


def test_a_chain_of_workgroups_that_each_wait_for_the_last():
    module = shader(
        """
        uint group = gl_WorkGroupID.x;
        if (l == 0) {
            if (group > 0) while (atomicOr(y[2 * group - 2], 0) == 0);
            memoryBarrierBuffer();
            before = group > 0 ? y[2 * group - 1] : 0;
        }
        barrier();
        if (l == 40) { y[2 * group + 1] = before + group; memoryBarrierBuffer(); atomicExchange(y[2 * group], 1); }
        """,
        "shared uint before;",
        64,
    )
    assert y_after(module, 80, groups=40)[1::2] == np.arange(40).cumsum().tolist()


def test_explicit_and_zeroed_workgroup_memory():
    blocks = "#extension GL_EXT_shared_memory_block : enable\nshared A { uint words[2]; }; shared B { uint8_t bytes[8]; };"
    module = shader("bytes[l] = uint8_t(l + 1); barrier(); y[i] = words[l % 2];", blocks)
    assert y_after(module)[:2] == [0x04030201, 0x08070605]
    zeroed = "#extension GL_EXT_null_initializer : enable\nshared uint total = {};"
    assert (
        y_after(shader("atomicAdd(total, l); barrier(); y[i] = total;", zeroed), 16, groups=2)
        == [28] * 16
    )


def test_a_table_and_an_array_of_structs_that_lanes_index():
    module = shader(
        "P own[3] = P[](P(0.5, true, 1ul), P(1.5, false, 2ul), P(2.5, true, 3ul));\n"
        "if (l > 3) own[l % 3].n = uint64_t(TABLE[l % 4]) << 32;\n"
        "P p = own[l % 3]; y[i] = uint(p.x * 2) + 10 * uint(p.b) + 100 * uint(p.n + (p.n >> 32));",
        "struct P { float x; bool b; uint64_t n; }; const uint TABLE[4] = uint[](5, 6, 7, 8);",
    )
    assert y_after(module) == [111, 203, 315, 111, 503, 615, 711, 803]


@pytest.mark.parametrize("name", sorted(path.stem for path in (DATA / "run").glob("*.spvasm")))
def test_assembly(name):
    """The first line of each file gives what its buffer holds afterwards, in hexadecimal."""
    text = (DATA / "run" / f"{name}.spvasm").read_text()
    expected = [int(each, 16) for each in text.split("\n")[0].split()[1:]]
    given = {(0, 0): np.arange(len(expected), dtype="u4").tobytes()}
    assert np.frombuffer(spv.run(spv.assemble(text), given)[0, 0], "u4").tolist() == expected


def test_unreachable():
    module = spv.decode(shader("if (l == 5) return;"))
    early = module.find(spv.Op.Return)[0]
    module.replace(early, module.make(spv.Op.Unreachable, ()))
    with pytest.raises(spv.RunError, match=r"unreachable.*\(5, 0, 0\) reaches OpUnreachable"):
        spv.run(module)


def test_printing():
    module = shader(
        'if (l > 5) debugPrintfEXT("%u: %d %05.1f%% %v2f", l, -int(l), l / 2.0, vec2(l, 0.5));\n'
        'if (l == 6) debugPrintfEXT("%x %lu %e\\n", 255, 1ul << 40, 1500.0);',
        "const uint64_t unused = 0;",
    )
    assert spv.run(module).printed == [
        "6: -6 003.0% 6.000000, 0.500000",
        "ff 1099511627776 1.500000e+03",
        "7: -7 003.5% 7.000000, 0.500000",
    ]


@pytest.mark.parametrize(("promise", "first"), [("NoSignedWrap", 4), ("NoUnsignedWrap", 8)])
def test_a_result_that_wraps_against_its_promise_is_undefined(promise, first):
    module = spv.decode(shader("y[i] = i * 0x20000000;"))
    spv.edit.set_decoration(module, module.find(spv.Op.IMul)[0].result, spv.Decoration[promise])
    with pytest.raises(spv.RunError, match="OpIMul, which wrapped") as caught:
        y_after(module, 16, groups=2)
    assert caught.value.findings[0].invocation == (first, 0, 0)


def test_a_large_batch_does_not_wait_for_a_workgroup_that_never_ends(monkeypatch):
    monkeypatch.setattr(rounds, "_FIRST_TRIAL", 8)
    module = shader(
        "while (y[i] < 12 || i == stuck) y[i]++;",
        "layout(constant_id = 0) const uint stuck = 9999;",
        64,
    )
    assert y_after(module, 4096, groups=64) == [12] * 4096
    with pytest.raises(spv.RunError, match=r"no-end.*\(700, 0, 0\).* 500 rounds") as caught:
        y_after(module, 4096, groups=64, spec_constants={0: 700}, max_steps=500)
    assert caught.value.result["y"][700] == 16


def test_memory_does_not_grow_with_the_dispatch_or_outlast_the_run(monkeypatch):
    monkeypatch.setattr(history, "_MOST_WAITING", 1 << 16)
    module = shader(
        "uint own[4]; own[l % 4] = i; tile[l] = own[l % 4]; barrier(); atomicAdd(y[0], tile[63 - l]);",
        "shared uint tile[64];",
        64,
    )
    given = {"y": np.zeros(1 << 20, "u4")}
    spv.run(module, given)
    peaks = []
    gc.disable()
    tracemalloc.start()
    try:
        for groups in (1 << 11, 1 << 13):
            tracemalloc.reset_peak()
            spv.run(module, given, groups=groups)
            left, peak = tracemalloc.get_traced_memory()
            peaks.append(peak)
    finally:
        tracemalloc.stop()
        gc.enable()
    assert peaks[1] < 1.1 * peaks[0] and left < 1 << 20


def test_subgroups_that_run_apart_keep_their_own_temporaries():
    module = shader(
        "if (l >= 4) while (atomicOr(y[8], 0) == 0);\nuint own = subgroupAdd(l); wait(own); y[i] = own;",
        "void wait(uint n) { atomicAdd(y[8], 1); while (atomicOr(y[8], 0) < 8); }",
    )
    assert y_after(module, 9, subgroup_size=4) == [6] * 4 + [22] * 4 + [8]
