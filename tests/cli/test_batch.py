import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pytest

import spvtables as spv
from spvtables._cli import batch, kept_inputs, reports, streams
from tests.support import CLEAN

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")

TEXT = spv.disassemble(CLEAN)


def make(*names, content=CLEAN):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def written(folder):
    return sorted(
        path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file()
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_does_not_stop_the_others(spvtables, jobs):
    make("in/a.spv", "in/deep/a.spv", "in/notes.txt", "b.bin")
    make("in/bad.spv", content=CLEAN[:700])
    result = spvtables(
        "dis", "in", "--out-dir", "out", "b.bin", "none.spv", "in/a.spv", "--jobs", jobs
    )
    assert (result.status, result.err.splitlines()[-1]) == (1, "3 written, 2 failed")
    assert "bad.spv: error: instruction 42" in result.err
    assert written("out") == ["a.spvasm", "b.bin.spvasm", "deep/a.spvasm"]
    assert Path("out/deep/a.spvasm").read_text() == TEXT
    assert spvtables("as", "out", "--out-dir", "back", "--jobs", jobs).status == 0
    assert Path("back/deep/a.spv").read_bytes() == spv.assemble(TEXT)


def test_equal_names_keep_their_folders(spvtables):
    make("x/a.spv", "y/z/a.spv")
    assert spvtables("dis", "x/a.spv", "y/z", "--out-dir", "out").status == 0
    assert written("out") == ["x/a.spvasm", "y/z/a.spvasm"]


def test_no_output_overwrites_another_or_an_input(spvtables):
    make("a.spv", "a")
    assert "1 written, 1 failed" in spvtables("dis", "a.spv", "a", "--out-dir", "out").err
    assert "1 written, 1 failed" in spvtables("strip", "a", "a.spv", "--out-dir", ".").err


def test_an_empty_folder_is_reported(spvtables):
    result = spvtables("dis", ".", "--out-dir", "out")
    assert (result.status, "holds no *.spv files" in result.err) == (1, True)


@posix
def test_what_is_not_a_regular_file_is_reported_and_skipped(spvtables):
    make("in/a.spv", "in/piped.spv", "in/z.spv")
    os.mkfifo("in/x.spv")
    os.symlink("x.spv", "in/y.spv")
    os.symlink("nowhere", "in/broken.spv")
    os.mkdir("out")
    os.mkfifo("out/piped.spvasm")
    result = spvtables("dis", "in", "--out-dir", "out")
    assert result.err.splitlines() == [
        "in/broken.spv: error: No such file or directory",
        "out/piped.spvasm: error: it is a pipe, and was skipped",
        "in/x.spv: error: it is not a regular file, and was skipped",
        "in/y.spv: error: it is not a regular file, and was skipped",
        "2 written, 4 failed",
    ]
    assert (result.status, written("out")) == (1, ["a.spvasm", "z.spvasm"])


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_strip_in_place_reaches_every_name_of_a_file(spvtables, jobs):
    make("in/b.spv", "in/single.spv")
    os.symlink("b.spv", "in/a.spv")
    os.link("in/b.spv", "in/c.spv")
    os.symlink("single.spv", "in/to-single.spv")
    stripped = spvtables("strip", "in/b.spv").out
    result = spvtables("strip", "in", "--out-dir", "in", "--jobs", jobs)
    assert (result.status, result.err) == (0, "5 written, 0 failed\n")
    assert {path.read_bytes() for path in Path("in").iterdir()} == {stripped} != {CLEAN}
    assert os.path.islink("in/a.spv")


@posix
def test_a_file_is_changed_once_however_many_links_lead_to_it(tmp_path):
    def append(path, options):
        return Path(path).read_bytes() + b"!", []

    (tmp_path / "a.spv").write_bytes(b"a")
    (tmp_path / "b.spv").symlink_to("a.spv")
    options = Namespace(inputs=[str(tmp_path)], out_dir=str(tmp_path), jobs=1)
    kept_inputs.forget_all()  # As `main` does. An earlier test's file may have had this inode.
    assert batch.run(options, append, (".spv", ".spv"), "-") == 0
    assert (tmp_path / "b.spv").read_bytes() == b"a!"


def test_a_file_system_without_inode_numbers(spvtables, monkeypatch):
    def stat(*arguments, real=os.stat, **options):
        status = real(*arguments, **options)
        return os.stat_result((status[0], 0, *status[2:]))

    make("a.spv", "deep/b.spv", "deep/er/c.spv", "out/old.spv")
    monkeypatch.setattr(os, "stat", stat)
    assert spvtables("dis", ".", "--out-dir", "out").err == "3 written, 0 failed\n"
    assert written("out") == ["a.spvasm", "deep/b.spvasm", "deep/er/c.spvasm", "old.spv"]


@pytest.mark.parametrize("jobs", [1, 3])
def test_reports_come_in_the_order_of_the_inputs(tmp_path, monkeypatch, capfd, jobs):
    monkeypatch.chdir(tmp_path)
    names = [f"in{os.sep}{number:03}.spv" for number in range(150)]
    make("z.spv", *names)
    parser = ArgumentParser()
    reports.configure(parser)
    options = parser.parse_args(["z.spv", "none.spv", "in", "--jobs", str(jobs)])
    with reports.each(options, streams.read) as found:
        outcomes = [(each.path, each.value, each.failure) for each in found]
    assert outcomes == [
        ("z.spv", CLEAN, None),
        ("none.spv", None, "none.spv: error: No such file or directory"),
        *((name, CLEAN, None) for name in names),
    ]


def test_a_report_that_is_not_ok_sets_the_status(tmp_path, monkeypatch, capfd):
    def report(path, options):
        return reports.Report(out=f"{path}\n", err="no\n" * (path == "b"), ok=path != "b")

    for inputs, status, printed in (("a", 0, ("a\n", "")), ("ba", 1, ("b\na\n", "no\n"))):
        assert reports.run(Namespace(inputs=list(inputs), suffix=".spv", jobs=1), report) == status
        assert capfd.readouterr() == printed


def test_only_a_change_in_place_waits_for_the_disk(spvtables, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", synced.append)
    make("in/a.spv", "out/a.spv")
    for out_dir, count in (("out", 0), ("in", 1)):
        assert (spvtables("strip", "in", "--out-dir", out_dir).status, len(synced)) == (0, count)
