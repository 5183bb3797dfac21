"""`grammar/vulkan.json`: the facts of one release of vk.xml, and how they move to another."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from codegen.errors import CodegenError
from codegen.stored import read_stored, write_stored
from codegen.vulkan.registry import Facts, extract
from codegen.vulkan.table import TABLE_FILE, DeviceTable

FACTS_FILE = "vulkan.json"
_LICENCE = "Facts from vk.xml, Copyright The Khronos Group Inc., under Apache-2.0 OR MIT"
_TITLES = {
    "capabilities": "What enables a capability",
    "spirv_extensions": "What enables an extension of SPIR-V",
    "members": "Features, properties and limits",
    "required_features": "When a feature is required",
    "extensions": "Vulkan's extensions",
    "flag_aliases": "Second names of flags",
    "enums": "Numbers of enums",
}


def read_facts(folder: Path) -> tuple[str, Facts]:
    """The release's tag, and its facts."""
    document = read_stored(folder / FACTS_FILE)
    if not all(isinstance(document.get(section), dict) for section in _TITLES):
        raise CodegenError(f"{FACTS_FILE} needs these tables: {', '.join(_TITLES)}")
    return str(document.get("tag")), {section: document[section] for section in _TITLES}


def move(folder: Path, tag: str, xml: bytes | None) -> str:
    """Writes the facts of `xml` into `folder`, and gives a section of the upgrade's report."""
    if not (folder / TABLE_FILE).exists():
        return ""
    exists = (folder / FACTS_FILE).exists()
    old_tag, old = read_facts(folder) if exists else ("none", {each: {} for each in _TITLES})
    if xml is None:
        advice = "Name a release of Vulkan-Headers with `--vulkan` to move it."
        return "" if tag == old_tag else f"# Vulkan registry: stays at {old_tag}\n\n{advice}\n"
    table = DeviceTable(folder)
    new = extract(xml, table)
    # Vulkan never gives a number another meaning, so an older registry takes no public name away.
    new["enums"] = dict(sorted((old["enums"] | new["enums"]).items()))
    digest = hashlib.sha256(xml.replace(b"\r\n", b"\n")).hexdigest()
    write_stored(folder / FACTS_FILE, tag=tag, sha256=digest, licence=_LICENCE, **new)
    lines = [*_changes(old, new)] or ["No fact that the tables need changed.", ""]
    return "\n".join([f"# Vulkan registry: {old_tag} to {tag}", "", *lines])


def _changes(old: Facts, new: Facts) -> Iterator[str]:
    for section, title in _TITLES.items():
        before, after = old[section], new[section]
        lines = [f"- Added {_code(name)}" for name in after if name not in before]
        lines += [f"- Removed {_code(name)}" for name in before if name not in after]
        lines += [
            f"- {_code(name)}: {_code(json.dumps(before[name]))} -> {_code(json.dumps(value))}"
            for name, value in after.items()
            if before.get(name, value) != value
        ]
        if lines:
            yield from (f"## {title}", "", *lines, "")


def _code(text: str) -> str:
    return f"`{re.sub(r'[^ -_a-~]', '?', text)}`"
