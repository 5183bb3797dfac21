"""Standard streams and outputs that are closed, full or odd."""

import os
import random
import sys
import threading
from pathlib import Path

import pytest

import spvtables as spv
from spvtables._files.output import write_all
from tests.support import CLEAN, DATA, run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")

CLEAN_PATH = DATA / "forms" / "clean.spv"


@pytest.fixture(params=["closed pipe", "closed", "full"])
def deaf(request):
    """Options for a process whose standard error takes nothing."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe, open("/dev/full", "wb") as full:
        yield {
            "closed pipe": {"stderr": pipe},
            "closed": {"preexec_fn": lambda: os.close(2)},
            "full": {"stderr": full},
        }[request.param] | {"stdout": -1}


def test_a_batch_goes_on_when_nobody_hears_its_errors(tmp_path, deaf):
    for name, content in {"a": b"bad", "b": CLEAN, "c": b"bad", "d": CLEAN}.items():
        (tmp_path / f"{name}.spv").write_bytes(content)
    out = tmp_path / "out"
    result = run_python("-m", "spvtables", "dis", tmp_path, "--out-dir", out, "-j2", **deaf)
    assert (result.returncode, result.stdout) == (1, b"")
    assert sorted(os.listdir(out)) == ["b.spvasm", "d.spvasm"]


def test_a_warning_never_lands_in_the_binary(deaf):
    text = b"OpBranch %nowhere"
    result = run_python("-m", "spvtables", "as", "-o", "-", input=text, **deaf)
    assert (result.returncode, result.stdout) == (0, spv.assemble(text))


def test_nor_does_the_usage(deaf):
    result = run_python("-m", "spvtables", "dis", "--nothing", **deaf)
    assert (result.returncode, result.stdout) == (2, b"")


@pytest.mark.parametrize(
    "output",
    ["/dev/full", "/dev/fd/987", "/dev/fd/" + "9" * 30, "/dev/fd/" + "9" * 5000, ".", "a/b", "a/"],
    ids=lambda output: output[:40],
)
@pytest.mark.parametrize("command", ["dis", "strip", "embed", "extract"])
def test_a_failed_write_names_the_output(spvtables, command, output):
    result = spvtables(command, CLEAN_PATH, "-o", output)
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert result.err.startswith(f"{output}: error: ")


def test_a_path_is_never_taken_for_a_switch(spvtables):
    for name in ("./color=true", "./color=false", "a-exact=true"):
        Path(name).write_bytes(CLEAN)
        assert spvtables("dis", name).out == spv.disassemble(CLEAN).encode()
    assert spvtables("dis", CLEAN_PATH, "--raw_id=false").status == 2


def test_pipes_that_do_not_block_lose_nothing():
    data = CLEAN + bytes(1 << 20)
    reader, writer = os.pipe2(os.O_NONBLOCK)

    def send():
        with open(writer, "wb", buffering=0) as stream:
            write_all(stream, data)

    with open(reader, "rb", buffering=0) as stream:
        sender = threading.Timer(0.05, send)
        sender.start()
        assert spv.encode(spv.load(stream)) == data
    sender.join()


def test_as_refuses_a_large_binary_before_decoding_it(spvtables):
    Path("a").write_bytes(random.Random(0).randbytes(1 << 20))
    assert spvtables("as", "a").err.startswith("a: error: the input is not utf-8 text")


def test_but_takes_long_strings_in_another_encoding(spvtables):
    Path("a").write_bytes((b'OpSourceContinued "' + b"\xe9" * 60_000 + b'"\n') * 5)
    assert spvtables("as", "a", "-o", "-").out.count(b"\xe9" * 60_000) == 5
