import io
import os
import stat
import sys

import pytest

import spvtables as spv
from tests.support import CLEAN, run_python

MODULE = spv.decode(CLEAN)
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX files")


def test_paths_and_files(tmp_path):
    stream = io.BytesIO()
    spv.save(MODULE, stream)
    spv.save(spv.load(io.BytesIO(stream.getvalue())), tmp_path / "a.spv")
    assert spv.encode(spv.load(str(tmp_path / "a.spv"))) == CLEAN
    for wrong in (CLEAN, io.StringIO("x")):
        with pytest.raises(TypeError):
            spv.load(wrong)
    with pytest.raises(FileNotFoundError, match=r"b\.spv"):
        spv.save(MODULE, tmp_path / "none" / "b.spv")


def test_an_endless_stream_is_refused_early():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return bytes(size)

    stream = Endless()
    with pytest.raises(spv.DecodeError, match="limit"):
        spv.load(stream, max_size=1000)
    assert stream.given == 1001


@posix
def test_links_and_permissions_stay(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o640)
    link.symlink_to(target)
    spv.save(MODULE, link)
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (CLEAN, 0o640)


def test_an_interrupt_leaves_the_old_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        spv.save(MODULE, tmp_path / "a")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@posix
def test_a_full_disk_leaves_the_input_that_is_also_the_output(tmp_path):
    import resource

    path = tmp_path / "a.spv"
    path.write_bytes(CLEAN)
    result = run_python(
        "-B", "-m", "spvtables", "strip", path, "-o", path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )  # fmt: skip
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [CLEAN]


@posix
def test_dev_stdout_appends_where_the_shell_does(tmp_path):
    (tmp_path / "a.spv").write_bytes(CLEAN)
    (tmp_path / "log").write_bytes(b"before\n")
    with (tmp_path / "log").open("ab") as log:
        run_python("-m", "spvtables", "dis", tmp_path / "a.spv", "-o", "/dev/stdout", stdout=log)
    assert (tmp_path / "log").read_text() == "before\n" + spv.disassemble(CLEAN)
