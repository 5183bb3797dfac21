"""Reads upstream's data files from a tag, an archive or a folder. Nothing is ever extracted."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from codegen.download import download
from codegen.errors import CodegenError
from codegen.pin import CORE_FILE, LICENCE_FILE, REGISTRY_FILE, SET_FILE, is_tag

# A release unpacks to about 5 MiB, and its largest file has 0.6 MiB.
MAX_ARCHIVE_SIZE = 64 * 1024 * 1024
MAX_FILE_SIZE = 16 * 1024 * 1024

_GRAMMAR_FOLDER = "include/spirv/unified1"
# A checkout or a prefix; a Vulkan SDK for Windows, and for Linux or macOS; deeper folders.
_GRAMMAR_FOLDERS = (
    _GRAMMAR_FOLDER,
    "Include/spirv/unified1",
    "[Ii]nclude/spirv-headers",
    f"*/{_GRAMMAR_FOLDER}",
    "spirv/unified1",
    "spirv-headers",
    "unified1",
)
_TOP_FOLDER = re.compile(r"SPIRV-Headers-(.+)")

Files = dict[str, bytes]


def read_source(source: str, tag: str | None, base_url: str, timeout: float) -> tuple[str, Files]:
    """The release's tag, and its files under the names that they get in `grammar/`."""
    path = Path(source)
    if path.is_dir():
        if tag is None:
            raise CodegenError(f"{source} is a folder, so name its release with --tag")
        files = _read_folder(path)
    elif path.is_file():
        with path.open("rb") as stream:
            top, files = _read_archive(read_limited(stream, MAX_ARCHIVE_SIZE, source), source)
        tag = tag or _tag_of(top)
    elif is_tag(source) and not source.endswith((".gz", ".tgz", ".tar", ".zip")):
        files = _read_archive(download(source, base_url, timeout, MAX_ARCHIVE_SIZE), source)[1]
        tag = tag or source
    else:
        raise CodegenError(f"{source} is no file, no folder and no release tag")
    if not is_tag(tag):
        raise CodegenError(f"{tag!r} is not a tag of letters, digits, dots and dashes")
    if CORE_FILE not in files:
        raise CodegenError(f"{source} has no {_GRAMMAR_FOLDER}/{CORE_FILE}")
    return tag, files


def _tag_of(top_folder: str) -> str:
    match = _TOP_FOLDER.fullmatch(top_folder)
    if not match:
        raise CodegenError("the archive does not say which release it is; name it with --tag")
    # GitHub drops the "v" of a tag such as v2026.08.0 from the folder's name.
    return f"v{match[1]}" if re.match(r"\d{4}\.", match[1]) else match[1]


def read_limited(stream: IO[bytes] | gzip.GzipFile, limit: int, name: str) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise CodegenError(f"{name} is larger than the limit of {limit:,} bytes")
    return content


def _is_grammar(name: str) -> bool:
    return name == CORE_FILE or SET_FILE.fullmatch(name) is not None


def _read_folder(root: Path) -> Files:
    candidates = [
        root,
        *(found for pattern in _GRAMMAR_FOLDERS for found in sorted(root.glob(pattern))),
    ]
    folder = next((each for each in candidates if (each / CORE_FILE).is_file()), None)
    if folder is None:
        return {}
    paths = [path for path in sorted(folder.iterdir()) if _is_grammar(path.name)]
    paths += [folder.parent / REGISTRY_FILE, folder / REGISTRY_FILE]
    # Anywhere but in a checkout, a file of that name is some other project's licence.
    if folder == root / _GRAMMAR_FOLDER and not (root / "lib").exists():
        paths.append(root / LICENCE_FILE)
    files = {}
    for path in filter(Path.is_file, paths):
        with path.open("rb") as stream:
            files[path.name] = read_limited(stream, MAX_FILE_SIZE, str(path))
    return files


def _read_archive(archive: bytes, source: str) -> tuple[str, Files]:
    files: Files = {}
    tops = set()
    try:
        for member, stream in members_of(archive, source):
            top, _, inner = member.removeprefix("./").partition("/")
            folder, _, name = inner.rpartition("/")
            if inner in (LICENCE_FILE, f"include/spirv/{REGISTRY_FILE}") or (
                folder == _GRAMMAR_FOLDER and _is_grammar(name)
            ):
                if stream is None or name in files:
                    raise CodegenError(f"{source}: {member} is a link, or is there twice")
                tops.add(top)
                files[name] = read_limited(stream, MAX_FILE_SIZE, member)
                if sum(map(len, files.values())) > MAX_ARCHIVE_SIZE:
                    raise CodegenError(f"{source} unpacks to more than {MAX_ARCHIVE_SIZE:,} bytes")
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise CodegenError(f"{source} is not a whole .tar.gz or .zip archive: {error}") from error
    if len(tops) > 1:
        raise CodegenError(f"{source} holds more than one release")
    return "".join(tops), files


def members_of(archive: bytes, source: str) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each member's path and, if it is a regular file, its content."""
    if archive.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
            for info in zipped.infolist():
                yield info.filename, zipped.open(info)
        return
    # Unpacked in one go, which checks the checksum: tarfile takes a cut for the archive's end.
    unpacked = read_limited(gzip.GzipFile(fileobj=io.BytesIO(archive)), MAX_ARCHIVE_SIZE, source)
    with tarfile.open(fileobj=io.BytesIO(unpacked), mode="r:") as tar:
        for member in tar:
            yield member.name, tar.extractfile(member) if member.isreg() else None
