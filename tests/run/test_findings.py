"""The stored faults and near misses: tests/data/run/findings/KIND.txt.

    === a title | groups=2              starts a case, with options for `run`
    :: shared uint tile[8];             a declaration
    y[i] = tile[i];                     a line of `main`
    - ...  and  + ...                   a line of only the fault, or of only the near miss
    > error[...                         what we say of the fault

A workgroup has 8 invocations unless `local` says otherwise, and `i` is the global id. The buffer
`x` holds 0, 1, 2 and so on, and `y` and `f` hold zeros. SPVTABLES_REFRESH=1 writes the messages anew.
"""

import re
from ast import literal_eval

import numpy as np
import pytest

import spvtables as spv
from tests.support import DATA
from tests.support.glsl import IS_REFRESHING, glsl
from tests.support.timed_kernels import FOLDER, kernel

FILES = sorted((DATA / "run" / "findings").glob("*.txt"))
CASES = [(path, text) for path in FILES for text in path.read_text().split("=== ")[1:]]
BUFFERS = (
    "layout(binding = 0) buffer X { uint x[]; }; layout(binding = 1) coherent buffer Y { uint y[]; }; "
    "layout(binding = 2) buffer F { float f[]; };"
)


def run_case(text, sign, **more):
    title, *lines = text.strip().split("\n")
    options = {
        key: literal_eval(x) for key, x in re.findall(r"(\w+)=(\S+)", title.partition("|")[2])
    }
    lines = [
        x.removeprefix(f"{sign} ") for x in lines if x[:2] not in {"- ", "+ ", "> "} - {f"{sign} "}
    ]
    source = [f"layout(local_size_x = {options.pop('local', 8)}) in; {BUFFERS}"]
    source += [each[3:] for each in lines if each.startswith(":: ")]
    source += ["void main() { uint i = gl_GlobalInvocationID.x, l = gl_LocalInvocationID.x;"]
    source += [each for each in lines if not each.startswith(":: ")]
    count = options.pop("count", 64)
    given = {
        "x": np.arange(count, dtype="u4"),
        "y": np.zeros(count, "u4"),
        "f": np.zeros(count, "f4"),
    }
    return spv.run(glsl("\n".join([*source, "}"])), given, **options, **more)


def ids(case):
    return case.stem if hasattr(case, "stem") else case.split("\n")[0].partition(" |")[0]


@pytest.mark.parametrize(("path", "text"), CASES, ids=ids)
def test_the_fault_is_found(path, text):
    with pytest.raises(spv.RunError) as caught:
        run_case(text, "-")
    assert caught.value.findings[0].kind == path.stem
    said = "".join(f"> {line}\n" for line in str(caught.value).split("\n"))
    if IS_REFRESHING:
        anew = re.sub(r"(?m)^> .*\n", "", text).rstrip() + f"\n{said}\n"
        path.write_text(path.read_text().replace(text, anew))
    else:
        assert said == "".join(re.findall(r"(?m)^> .*\n", text))


@pytest.mark.parametrize(("path", "text"), CASES, ids=ids)
def test_the_near_miss_is_not(path, text):
    checked, plain = run_case(text, "+"), run_case(text, "+", check=False)
    assert [each.tobytes() for each in checked.resources.values()] == [
        each.tobytes() for each in plain.resources.values()
    ]


SCAN = """
layout(local_size_x = 64) in;
layout(binding = 0) buffer X { uint x[]; };
layout(binding = 1) buffer Y { uint y[]; };
shared uint tile[64];
void main() {
    uint l = gl_LocalInvocationID.x;
    tile[l] = x[gl_GlobalInvocationID.x];
    barrier();
    for (uint step = 1; step < 64; step *= 2) {
        uint before = l >= step ? tile[l - step] : 0;
        barrier();
        tile[l] += before;
        barrier();
    }
    y[gl_GlobalInvocationID.x] = tile[l];
}
"""


@pytest.mark.parametrize("subgroup_size", [1, 32, 128])
@pytest.mark.parametrize(("name", "barriers"), [("scan", 3), ("sum", 1), ("product", 2)])
def test_every_barrier_is_missed(name, barriers, subgroup_size):
    data = glsl(SCAN) if name == "scan" else (FOLDER / f"{name}.spv").read_bytes()
    options = {"resources": kernel("sum" if name == "scan" else name)[1], "groups": 2}
    spv.run(data, **options, subgroup_size=subgroup_size)
    assert len(spv.decode(data).find(spv.Op.ControlBarrier)) == barriers
    for at in range(barriers):
        module = spv.decode(data)
        module.remove(module.find(spv.Op.ControlBarrier)[at])
        with pytest.raises(spv.RunError, match=r"data-race.* tile\["):
            spv.run(module, **options, subgroup_size=subgroup_size)
