"""A command that is stopped leaves no process and no partial file."""

import os
import signal
import sys

import pytest

from tests.support import CLEAN, start_python

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# `dis`, but it says when it has reached the place that argv[1] names, and then stays there.
STUCK = """
import os, sys, time
from spvtables._cli import main, streams

def stay(*_):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)

if sys.argv[1] == "reading":
    streams.read_binary = stay
elif sys.argv[1] == "sending":
    from multiprocessing.connection import Connection

    def send_half(self, data, parent=os.getpid(), send=Connection._send):
        send(self, data if os.getpid() == parent else data[:8])
        if os.getpid() != parent:
            stay()

    Connection._send = send_half
else:
    os.replace = stay
if __name__ == "__main__":
    sys.exit(main.main(sys.argv[2:]))
"""


@pytest.fixture
def stuck(tmp_path):
    """Starts a batch over old outputs. Gives its process, and the id of one that has got stuck."""
    (tmp_path / "stuck.py").write_text(STUCK)
    (tmp_path / "out").mkdir()
    for name in "abcd":
        (tmp_path / f"{name}.spv").write_bytes(CLEAN)
        (tmp_path / "out" / f"{name}.spvasm").write_bytes(b"old")
    started = []

    def start(place):
        process = start_python(
            "stuck.py", place, "dis", ".", "--out-dir", "out", "--jobs", 2,
            cwd=tmp_path, stdout=-1, stderr=-1, start_new_session=True,
            preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in STOPS],
        )  # fmt: skip
        started.append(process)
        return process, int(process.stdout.readline())

    yield start
    for process in started:
        if not process.stdout.closed:  # The test failed, and something is still running.
            os.killpg(process.pid, signal.SIGKILL)
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"old"] * 4


STOPS = [getattr(signal, name, signal.SIGINT) for name in ("SIGINT", "SIGTERM", "SIGHUP")]


def ending(process):
    """The workers share its pipes, so this returns only when they too are gone."""
    _, err = process.communicate(timeout=20)
    return process.returncode, err


@pytest.mark.parametrize("place", ["reading", "sending", "writing"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_the_parent(stuck, place, name):
    process, _ = stuck(place)
    process.send_signal(signal.Signals[name])
    assert ending(process) == (-signal.Signals[name], b"")


@pytest.mark.parametrize("place", ["reading", "sending", "writing"])
def test_ctrl_c_again_and_again(stuck, place):
    process, _ = stuck(place)
    for _ in range(200):
        os.killpg(process.pid, signal.SIGINT)
    assert ending(process) == (130, b"")


def test_workers_do_not_outlive_a_parent_that_is_killed(stuck):
    process, _ = stuck("reading")
    process.kill()
    assert ending(process) == (-signal.SIGKILL, b"")


def test_a_worker_that_is_killed_is_reported(stuck):
    process, worker = stuck("reading")
    os.kill(worker, signal.SIGKILL)
    assert ending(process) == (1, b"spvtables: error: a worker process ended early; try --jobs 1\n")
