"""`spvtables run` and `spvtables diff --run`."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import spvtables as spv
from spvtables._cli import terminal
from spvtables._cli.running import session
from tests.support import DATA, EXAMPLE_SHADERS

SCALE, TINT, STEPS = (EXAMPLE_SHADERS / f"{name}.spv" for name in ("scale", "tint", "steps"))
EIGHT = np.arange(8, dtype=np.float32)


def old(name):
    return DATA / "behaviour" / f"{name}.old.spv"


def new(name):
    return DATA / "behaviour" / f"{name}.new.spv"


@pytest.mark.parametrize("form", ["npy", "big-endian.npy", "bin", "json", "bom.JSON", "itself"])
def test_every_form_of_a_buffer_gives_the_same(spvtables, form):
    np.save("in.npy", EIGHT)
    np.save("in.big-endian.npy", EIGHT.astype(">f4"))
    Path("in.bin").write_bytes(EIGHT.tobytes())
    Path("in.json").write_text(json.dumps({"values": EIGHT.tolist()}))
    Path("in.bom.JSON").write_text(f"{EIGHT.tolist()}\r\n", encoding="utf-8-sig")
    value = str(EIGHT.tolist()) if form == "itself" else f"in.{form}"
    printed = spvtables("run", SCALE, "-r", f"numbers={value}")
    assert (printed.status, printed.err) == (0, "")
    assert printed.out.endswith(b" = [0.0, 2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0]\n")
    for name in ("out.npy", "out.bin", "out.json"):
        assert spvtables("run", SCALE, "-r", f"0:0={value}", "-o", name).out == b""
    assert np.load("out.npy").tolist() == (2 * EIGHT).tolist()
    assert Path("out.bin").read_bytes() == (2 * EIGHT).tobytes()
    again = spvtables("run", SCALE, "-r", "values=out.json", "--spec", "factor=0.25", "-o", "-")
    assert again.out == (EIGHT / 2).tobytes()


def test_zeros_groups_and_push_constants(spvtables):
    arguments = ("run", old("push-constants"), "-r", "r=zeros:32", "--groups", 2)
    done = spvtables(*arguments, "--push", '{"count": 18}', "-o", "r=out.npy")
    assert done.status == 0 and np.load("out.npy").tolist() == [9] * 18 + [0] * 14
    assert json.loads(spvtables(*arguments, "--push", 1, "--json").out)["resources"] == {
        "r": {"r": [9] + [0] * 31}
    }


def test_a_block_of_several_members_is_saved_as_a_record_that_goes_in_again(spvtables):
    spvtables("run", old("row-major"), "-r", "items=zeros:16", "-o", "out.npy")
    done = spvtables("run", new("row-major"), "-r", "items=out.npy", "--json")
    assert done.status == 0 and b"6.0" in done.out and b"5.0" not in done.out
    done = spvtables("run", STEPS, "-r", 'Data={"number": 6, "steps": 0}')
    assert done.out == b"number = 1\nsteps = 8\n"


def test_a_key_is_repeated_for_an_array_of_descriptors(spvtables):
    arguments = ("run", old("descriptor-array"), *["-r", "many=zeros:16"] * 3)
    assert b"many[2].r = [8, " in spvtables(*arguments).out
    assert spvtables(*arguments, "-o", "many[2]=out.npy").status == 0
    assert np.load("out.npy").tolist() == [8] * 16
    assert "as in -o many[0]=FILE" in spvtables(*arguments, "-o", "out.npy").err


def test_a_buffer_that_only_an_address_reaches(spvtables):
    push = json.dumps({"address": spv.buffer_address("far")})
    done = spvtables("run", old("integer-address"), "-r", "far=zeros:64", "--push", push, "-o", "-")
    assert done.out == np.full(16, 8, "<i4").tobytes()


def test_numbers_that_json_lacks_go_in_and_come_out(spvtables):
    done = spvtables("run", SCALE, "-r", 'numbers=["nan", "-inf", 0.25, 0, 0, 0, 0, 0]', "--json")
    assert json.loads(done.out)["resources"]["numbers"][:3] == ["nan", "-inf", 0.5]


def test_a_picture_is_drawn_from_a_picture(spvtables):
    Image.fromarray(np.array([[[255, 0, 0], [0, 255, 255]]], np.uint8)).save("in.png")
    arguments = ("run", TINT, "--size", "4x2", "-r", "picture=in.png", "-r", "tint=[1, 1, 0, 1]")
    assert spvtables(*arguments, "--sampler", "picture.filter=nearest", "-o", "a.png").status == 0
    row = [[255, 0, 0, 255]] * 2 + [[0, 255, 0, 255]] * 2
    assert np.asarray(Image.open("a.png")).tolist() == [row, row]
    spvtables(*arguments, "-i", "uv=[0.5, 0.5]", "-o", "result=b.npy")
    assert np.load("b.npy")[1, 3] == pytest.approx([0.5**0.5, 0.5**0.5, 0, 1])
    edge = ("--sampler", "picture.address=border", "--sampler", "picture.border=[0, 1, 0, 1]")
    spvtables(*arguments, *edge, "-i", "uv=[9, 9]", "-o", "c.npy")
    assert np.load("c.npy")[0, 0].tolist() == [0, 1, 0, 1]
    assert "--size WIDTHxHEIGHT" in spvtables("run", TINT, *arguments[4:]).err


def test_a_storage_image_starts_as_zeros(spvtables):
    assert (
        spvtables("run", old("storage-image"), "-r", "picture=zeros:16x2", "-o", "a.png").status
        == 0
    )
    assert np.asarray(Image.open("a.png"))[:, 0].tolist() == [[0, 0, 255, 255], [0, 0, 0, 0]]


def test_vertices(spvtables):
    np.save("p.npy", np.array([[1, 2, 3, 4], [5, 6, 7, 8]], np.float32))
    outputs = json.loads(spvtables("run", old("regrouped"), "-i", "0=p.npy", "--json").out)[
        "outputs"
    ]
    assert outputs == {"uv": [[2, 1], [6, 5]], "gl_Position": [[1] * 4, [5] * 4]}


def test_findings_give_status_1_in_every_form(spvtables):
    arguments = ("run", SCALE, "-r", "numbers=[1, 2, 3]")
    done = spvtables(*arguments, "-o", "out.npy")
    assert done.status == 1 and done.err.startswith(
        f"{SCALE}: error[out-of-bounds]: invocation (3, 0, 0)"
    )
    assert np.load("out.npy").tolist() == [2, 4, 6]
    done = spvtables(*arguments, "--json")
    first = json.loads(done.out)["findings"][0]
    assert (done.status, done.err, first["kind"], first["count"]) == (1, "", "out-of-bounds", 5)
    assert b"title=out-of-bounds::invocation (3" in spvtables(*arguments, "--format", "github").out
    for given, rule in ((arguments, "out-of-bounds"), (arguments[:2], "cannot-run")):
        done = spvtables(*given, "--format", "sarif")
        assert (done.status, json.loads(done.out)["runs"][0]["results"][0]["ruleId"]) == (1, rule)
    assert spvtables(*arguments, "--no-check").status == 0


def test_looking_inside(spvtables):
    arguments = ("run", STEPS, "-r", 'Data={"number": 2, "steps": 0}')
    assert b"steps = 1" in spvtables(*arguments, "--trace", "0,0,0", "-o", "x.bin").out
    assert b"never" in spvtables(*arguments, "--count").out
    assert b"never" not in spvtables(*arguments, "--lcov", "x.info").out
    assert "DA:7,0\n" in Path("x.info").read_text()
    Path("data.json").write_text('{"number": 2, "steps": 0}')
    refused = spvtables("run", STEPS, "-r", "Data=data.json", "--lcov", "data.json")
    assert refused.status == 1 and "it is an input" in refused.err
    document = json.loads(spvtables(*arguments, "--count", "--trace", 0, "--json").out)
    assert document["trace"] and 0.5 < document["counts"]["coverage"] < 1
    huge = ("run", SCALE, "-r", f"numbers={[3e38] * 8}")
    assert spvtables(*huge).status == 0 and "error[nan]" in spvtables(*huge, "--trap-nan").err


def test_progress_shows_only_on_a_terminal(spvtables, monkeypatch):
    arguments = ("run", SCALE, "-r", "numbers=zeros:65536", "--groups", 8192)
    monkeypatch.setattr(session, "_QUIET_SECONDS", -1)
    assert spvtables(*arguments).err == ""
    monkeypatch.setattr(terminal, "is_terminal", lambda stream: True)
    err = spvtables(*arguments).err
    assert "\r100% of 65,536 invocations" in err and err.endswith(" \r")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("", 1, "the shader needs the storage buffer numbers"),
        ("-r nubmers=zeros:8", 1, "did you mean Numbers"),
        ("-r numbers=zeros", 1, "as in zeros:1024"),
        ("-r numbers=zeros:99999999999", 1, "--max-size"),
        ("-r numbers=missing.npy", 1, "missing.npy: error: No such file"),
        ("-r numbers=pickled.npy", 1, "numbers=pickled.npy: it is no .npy file of numbers"),
        ("-r numbers=cut.npy", 1, "it is no .npy file of numbers"),
        ("-r numbers=doubles.npy", 1, "holds float32, but the array holds float64"),
        ("-r numbers=in.csv", 1, "expected what numpy.save writes"),
        ("-r numbers=[1,2,", 1, "it is not JSON"),
        ("-r numbers=in.npy -r 0:0=in.npy", 2, "given twice"),
        ("-r numbers", 2, "expected KEY=VALUE"),
        ("-r numbers=in.npy --groups two", 2, "expected numbers"),
        ("-r numbers=in.npy -o in.npy", 1, "it is an input"),
        ("-r numbers=in.npy -o a.npy -o numbers=in.npy", 1, "it is an input"),
        ("-r numbers=in.npy --lcov a.info", 1, "--lcov needs source lines"),
        ("-r numbers=in.npy -o a.npy -o ./a.npy", 2, "in one file"),
        ("-r numbers=in.npy -o other=a.npy", 2, "but the run has numbers"),
        ("-r numbers=in.npy -o a.csv", 2, "cannot tell the form"),
        ("-r numbers=in.npy -o a.png", 1, "which is no picture's"),
        ("-r numbers=in.npy -o - --json", 2, "cannot take both"),
        ("-r numbers=in.npy --sampler numbers.filter=nearest", 2, "names no texture"),
    ],
)
def test_a_slip_gets_one_message_and_writes_nothing(spvtables, arguments, status, message):
    np.save("in.npy", EIGHT)
    np.save("doubles.npy", EIGHT.astype(float))
    np.save("pickled.npy", np.array([{}]))
    Path("cut.npy").write_bytes(Path("in.npy").read_bytes()[:-3])
    Path("in.csv").write_text("1,2,3,4,5,6,7,8\n" * 4)
    before = {each: each.read_bytes() for each in Path().iterdir()}
    done = spvtables("run", SCALE, *arguments.split())
    assert (done.status, done.out) == (status, b"") and message in done.err
    assert {each: each.read_bytes() for each in Path().iterdir()} == before


def test_without_numpy_one_line_names_the_extra(spvtables, monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    for arguments in (("run", SCALE), ("diff", "--run", SCALE, SCALE)):
        done = spvtables(*arguments)
        assert done.status == 2 and "spvtables[run]" in done.err


def test_diff_compares_runs(spvtables):
    done = spvtables("diff", "--run", old("distributed"), new("distributed"), "--draws", 2)
    assert done.status == 0 and b"from 2 draws; 100% of the old code ran" in done.out
    pair = old("specialised"), new("specialised")
    assert spvtables("diff", "--run", *pair, "--spec", "fast=false").status == 0
    done = spvtables("diff", "--run", *pair, "--json")
    first = json.loads(done.out)["difference"]
    assert (done.status, first["output"], first["old"], first["new"]) == (1, "r[0]", 8, 7)
    assert "--seed is only for --run" in spvtables("diff", *pair, "--seed", 0).err


def test_diff_names_the_module_that_cannot_run_and_goes_on(spvtables):
    invalid = spv.assemble(spv.disassemble(spv.load(SCALE)).replace("OpFMul", "OpIMul"))
    for folder, first in (("a", SCALE.read_bytes()), ("b", invalid)):
        Path(folder).mkdir()
        Path(folder, "1.spv").write_bytes(first)
        Path(folder, "2.spv").write_bytes(SCALE.read_bytes())
    done = spvtables("diff", "--run", "a", "b", "--summary")
    assert done.status == 2 and done.err.startswith(f"{Path('b', '1.spv')}: error:")
    assert b"2.spv: No difference" in done.out
