import gzip
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from codegen import sources
from codegen.errors import CodegenError

CORE = "include/spirv/unified1/spirv.core.grammar.json"


def tar_of(files, top="SPIRV-Headers-two", links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
        for name in links:
            member = tarfile.TarInfo(f"{top}/{name}")
            member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            tar.addfile(member)
    return buffer.getvalue()


def read(tmp_path, archive, tag=None):
    (tmp_path / "archive").write_bytes(archive)
    return sources.read_source(str(tmp_path / "archive"), tag, "", 1)


@pytest.fixture
def server(project):
    archive, release = tar_of(project.upstream.files()), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            tag = self.path.removeprefix("/archive/refs/tags/").removesuffix(".tar.gz")
            if tag == "slow":
                release.wait(30)
                return
            self.send_response(404 if tag == "none" else 200)
            if tag != "unsized":
                self.send_header("Content-Length", len(archive))
            self.end_headers()
            self.wfile.write(archive if tag == "two" else archive[:-500])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}"
        release.set()
        running.shutdown()


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_tag_is_downloaded(project, server):
    assert project.codegen("upgrade", "two", "--base-url", server) == 0
    assert project.python("print(spv.grammar.TAG)") == "two"


@pytest.mark.parametrize(
    ("tag", "message"),
    [
        ("none", "answered 404"),
        ("slow", "timed out"),
        ("cut", "cut off"),
        ("unsized", "not a whole"),
    ],
)
def test_a_failed_download_changes_nothing(project, server, tag, message):
    before = project.snapshot()
    assert (
        project.codegen(
            "upgrade", tag, "--base-url", server, "--timeout", 0.2 if tag == "slow" else 30
        )
        == 1
    )
    assert message in project.err
    assert project.snapshot() == before


def test_only_expected_members_are_read(tmp_path):
    others = [
        "../escape",
        "include/spirv/1.2/spirv.core.grammar.json",
        "include/spirv/unified1/../extinst.a.grammar.json",
    ]
    archive = tar_of(
        {CORE: b"core", **dict.fromkeys(others, b"other")}, top="SPIRV-Headers-2026.08.0"
    )
    assert read(tmp_path, archive) == ("v2026.08.0", {"spirv.core.grammar.json": b"core"})
    assert [path.name for path in tmp_path.iterdir()] == ["archive"]


def test_zip(tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as zipped:
        zipped.writestr(f"any/{CORE}", "core")
    assert read(tmp_path, buffer.getvalue(), "mine") == (
        "mine",
        {"spirv.core.grammar.json": b"core"},
    )


def test_bad_archives(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_SIZE", 100)
    monkeypatch.setattr(sources, "MAX_ARCHIVE_SIZE", 100_000)
    for archive, message in (
        (b"text", "not a whole"),
        (tar_of({"LICENSE": b""}), "has no include"),
        (tar_of({CORE: b""}, top="other"), "--tag"),
        (tar_of({CORE: b""}, top='SPIRV-Headers-a"b'), "not a tag"),
        (tar_of({}, links=[CORE]), "is a link"),
        (tar_of({CORE: bytes(101)}), "larger than"),
        (gzip.compress(bytes(100_001)), "larger than"),
    ):
        with pytest.raises(CodegenError, match=message):
            read(tmp_path, archive)


@pytest.mark.parametrize("inner", ["include", "Include", "x86_64/include"])
def test_sdks_and_prefixes(project, tmp_path, inner):
    checkout = project.upstream.write(tmp_path / "checkout")
    (tmp_path / "sdk" / inner).parent.mkdir(parents=True)
    (checkout / "include").rename(tmp_path / "sdk" / inner)
    assert project.codegen("upgrade", tmp_path / "sdk", "--dry-run") == 1
    assert "--tag" in project.err
    assert project.codegen("upgrade", tmp_path / "sdk", "--tag", "two", "--dry-run") == 0
    assert "no LICENSE" in project.err and "No name" in project.out


def test_the_windows_sdk(tmp_path):
    folder = tmp_path / "Include" / "spirv-headers"
    folder.mkdir(parents=True)
    (tmp_path / "LICENSE").write_text("the SDK's own")
    files = {"spirv.core.grammar.json": b"core", "spir-v.xml": b"registry"}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for given in (tmp_path, folder.parent, folder):
        assert sources.read_source(str(given), "two", "", 1) == ("two", files)
