"""The pin: which upstream release is in `grammar/`, and the hash of each of its files."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from codegen.errors import CodegenError
from codegen.stored import read_stored, write_stored

PIN_FILE = "pin.json"
CORE_FILE = "spirv.core.grammar.json"
REGISTRY_FILE = "spir-v.xml"
LICENCE_FILE = "LICENSE"
SET_FILE = re.compile(r"extinst\.([A-Za-z0-9][A-Za-z0-9._-]*)\.grammar\.json")
_TAG = re.compile(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}")


def is_tag(text: str) -> bool:
    return _TAG.fullmatch(text) is not None


@dataclass(frozen=True)
class Pin:
    tag: str
    hashes: dict[str, str]

    @classmethod
    def of(cls, tag: str, files: dict[str, bytes]) -> "Pin":
        return cls(tag, {name: _sha256(files[name]) for name in sorted(files)})

    @classmethod
    def read(cls, folder: Path) -> "Pin":
        document = read_stored(folder / PIN_FILE)
        tag, hashes = document.get("tag"), document.get("sha256")
        if not (isinstance(tag, str) and is_tag(tag) and isinstance(hashes, dict)):
            raise CodegenError(f"{PIN_FILE} needs a release tag and a table of hashes")
        return cls(tag, hashes)

    def write(self, folder: Path) -> None:
        write_stored(folder / PIN_FILE, tag=self.tag, sha256=self.hashes)

    def verify(self, folder: Path) -> None:
        """Stop unless every pinned file is as upstream shipped it."""
        for name, digest in self.hashes.items():
            path = folder / name
            if not path.is_file():
                raise CodegenError(f"grammar/{name} is in the pin, but is missing")
            if _sha256(path.read_bytes()) != digest:
                raise CodegenError(
                    f"grammar/{name} differs from the pin ({self.tag}). Restore it: corrections "
                    "belong in grammar/supplement.toml, and `nox -s upgrade` moves the pin"
                )


def _sha256(content: bytes) -> str:
    # Upstream's files end lines with LF, and a Windows clone may have converted them.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
