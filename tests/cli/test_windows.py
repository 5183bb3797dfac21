"""What Windows does differently, simulated."""

import ctypes
import errno
import io
import ntpath
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import spvtables as spv
from spvtables._cli import plan, terminal, workers
from spvtables._files import permissions
from tests.support import CLEAN, DATA, run_python

WINDOWS = SimpleNamespace(platform="win32")


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def fileno(self):
        return 1


def test_no_more_workers_than_windows_can_wait_for(monkeypatch):
    def pool(count, *_):
        raise SystemExit(count)

    monkeypatch.setattr(workers, "sys", WINDOWS)
    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    with pytest.raises(SystemExit, match="61"):
        next(workers.in_order(len, [], 128))


def test_workers_that_start_afresh(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.spv").write_bytes(CLEAN)
    code = (
        "import multiprocessing, sys; from spvtables._cli.main import main; "
        "multiprocessing.set_start_method('spawn'); main(sys.argv[1:])"
    )
    result = run_python("-c", code, "dis", tmp_path, "--out-dir", tmp_path, "--jobs", 2, text=True)
    assert result.stderr == "2 written, 0 failed\n"
    assert (tmp_path / "b.spvasm").read_text() == spv.disassemble(CLEAN)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (r"C:\x\a.spv d:\x\a.spv \\host\share\a.spv", "C/x/a.spv D/x/a.spv HOST_SHARE/a.spv"),
        (r"C:\x\y\a.spv c:\x\z\a.spv", "y/a.spv z/a.spv"),
    ],
)
def test_equal_names_on_several_drives(monkeypatch, paths, expected):
    monkeypatch.setattr(plan, "os", SimpleNamespace(path=ntpath))
    parts = plan.distinguishing_parts(paths.split())
    assert ["/".join(each) for each in parts] == expected.split()


@pytest.mark.parametrize(("is_pipe", "status"), [(True, 0), (False, 1)])
def test_a_closed_pipe_gives_einval(spvtables, monkeypatch, is_pipe, status):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb") as pipe, Path("file").open("wb") as file:
        raw = SimpleNamespace(write=write, fileno=(pipe if is_pipe else file).fileno)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", SimpleNamespace(buffer=raw, isatty=lambda: False))
            result = spvtables("dis", DATA / "forms" / "clean.spv")
    assert (result.status, result.err.count("<stdout>: error")) == (status, status)


@pytest.mark.parametrize("obeys_escape_codes", [False, True])
def test_colour_only_on_a_console_that_takes_it(monkeypatch, obeys_escape_codes):
    modes = []

    def get_mode(_, mode):
        mode.contents.value = 3
        return 1

    def set_mode(_, mode):
        modes.append(mode)
        return obeys_escape_codes

    kernel = SimpleNamespace(GetConsoleMode=get_mode, SetConsoleMode=set_mode)
    monkeypatch.setattr(terminal, "sys", WINDOWS)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    monkeypatch.setattr(os, "environ", {})
    assert (terminal.wants_color(Terminal()), modes) == (obeys_escape_codes, [7])


def test_progress_needs_no_escape_code(spvtables, monkeypatch):
    Path("a.spv").write_bytes(CLEAN)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", console := Terminal())
        spvtables("dis", "a.spv", "b.spv", "--out-dir", "out")
    assert console.getvalue() == (
        "\r1/2\r   \rb.spv: error: No such file or directory\n\r2/2\r   \r1 written, 1 failed\n"
    )


def test_a_replaced_file_keeps_its_access_control_list(tmp_path, monkeypatch):
    given = []

    def get(path, _, buffer, __, size):
        size.contents.value = 8
        if buffer:
            buffer.value = Path(path).name.encode()
        return bool(buffer)

    def put(path, _, buffer):
        given.append((Path(path).suffix, buffer.value))
        return True

    security = SimpleNamespace(GetFileSecurityW=get, SetFileSecurityW=put)
    monkeypatch.setattr(permissions, "sys", WINDOWS)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(advapi32=security), raising=False)
    (tmp_path / "a.spv").write_bytes(b"old")
    spv.save(spv.decode(CLEAN), tmp_path / "a.spv")
    assert given == [(".tmp", b"a.spv")]
