"""Finds the vk.xml that belongs with a release of the grammar."""

import tarfile
import zipfile
import zlib
from pathlib import Path

from codegen.download import download
from codegen.errors import CodegenError
from codegen.pin import is_tag
from codegen.sources import MAX_ARCHIVE_SIZE, MAX_FILE_SIZE, members_of, read_limited

_IN_CHECKOUT = "registry/vk.xml"
_IN_FOLDERS = (
    "vk.xml",
    _IN_CHECKOUT,
    f"share/vulkan/{_IN_CHECKOUT}",
    f"*/share/vulkan/{_IN_CHECKOUT}",
)
_OF_SPIRV, _OF_VULKAN = "SPIRV-Headers", "Vulkan-Headers"


def read_registry(
    given: str | None, source: str, tag: str, base_url: str, timeout: float
) -> tuple[str, bytes | None]:
    """The tag and the content of vk.xml. `source` and `tag` are the grammar's.

    Unless one is `given`, it is the SDK's own, the archive of the same name beside the grammar's,
    or the same tag of Vulkan-Headers. The content is None where there is no such thing.
    """
    url = base_url.replace(_OF_SPIRV, _OF_VULKAN)
    if given is not None:
        if Path(given).exists():
            found_tag, xml = _read_path(Path(given))
        elif is_tag(given) and not given.endswith((".gz", ".tgz", ".zip", ".xml")):
            found_tag, xml = given, _download(given, url, timeout)
        else:
            raise CodegenError(f"{given} is no file, no folder and no release tag")
        if xml is None:
            raise CodegenError(f"{given} has no {_IN_CHECKOUT}")
        return found_tag or tag, xml
    path = Path(source)
    if path.is_dir():
        return tag, _read_path(path)[1]
    if path.is_file():
        beside = path.with_name(path.name.replace(_OF_SPIRV, _OF_VULKAN))
        return tag, _read_path(beside)[1] if beside != path and beside.is_file() else None
    # Only the releases of the SDK have one tag in both repositories.
    is_shared = url != base_url and "sdk-" in source
    return tag, _download(source, url, timeout) if is_shared else None


def _download(tag: str, url: str, timeout: float) -> bytes | None:
    return _read_archive(download(tag, url, timeout, MAX_ARCHIVE_SIZE), tag)[1]


def _read_path(path: Path) -> tuple[str, bytes | None]:
    if path.is_dir():
        found = [each for pattern in _IN_FOLDERS for each in sorted(path.glob(pattern))]
        if not found:
            return "", None
        path = found[0]
    with path.open("rb") as stream:
        content = read_limited(stream, MAX_ARCHIVE_SIZE, str(path))
    return ("", content) if path.suffix == ".xml" else _read_archive(content, str(path))


def _read_archive(archive: bytes, source: str) -> tuple[str, bytes | None]:
    try:
        for member, stream in members_of(archive, source):
            top, _, inner = member.removeprefix("./").partition("/")
            if inner == _IN_CHECKOUT and stream is not None:
                tag = top.partition(f"{_OF_VULKAN}-")[2]
                return tag if is_tag(tag) else "", read_limited(stream, MAX_FILE_SIZE, member)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise CodegenError(f"{source} is not a whole .tar.gz or .zip archive: {error}") from error
    return "", None
