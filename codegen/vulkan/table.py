"""Reads `grammar/devices.toml`, whose head describes its lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from codegen.errors import CodegenError
from codegen.shapes import AnyKeys, Keys, check_shape, read_toml

TABLE_FILE = "devices.toml"
_SHAPE = Keys(
    required={
        "stages": AnyKeys(str),
        "rules": AnyKeys(AnyKeys((str, list))),
        "guarantees": AnyKeys(AnyKeys((int, bool, str, list))),
        "enums": AnyKeys(str),
    },
)
_HEADINGS = ("says", "only_with")
_EACH_STAGE = "STAGE"


@dataclass(frozen=True)
class Line:
    """`key` begins with the topic. Any one of `ways` meets the need. With none, nothing does."""

    key: tuple[str, ...]
    ways: list[str]
    vuid: str | None


class DeviceTable:
    def __init__(self, folder: Path) -> None:
        document = read_toml(folder / TABLE_FILE, _SHAPE)
        topics = document["rules"]
        self.lines = [
            line
            for name, topic in topics.items()
            for line in _lines(name, topic, document["stages"])
        ]
        self.says: dict[str, str] = {name: topic["says"] for name, topic in topics.items()}
        self.only_with: dict[str, str] = {
            name: topic["only_with"] for name, topic in topics.items() if "only_with" in topic
        }
        self.guarantees: dict[str, dict[str, Any]] = document["guarantees"]
        self.enums: dict[str, list[str]] = {
            name: members.split() for name, members in document["enums"].items()
        }

    def names(self) -> set[str]:
        """Each version, extension, feature and property that it mentions."""
        found = {name_in(way) for line in self.lines for way in line.ways}
        for conditions, values in self.guarantees.items():
            found.update(re.split("[,+]", conditions), values)
        return found | set(self.only_with.values())


def name_in(way: str) -> str:
    """Without its index or its flag."""
    return re.split(r"[\[=]", way)[0]


def _lines(name: str, topic: dict[str, Any], stages: dict[str, str]) -> Iterator[Line]:
    file = f"grammar/{TABLE_FILE}"
    check_shape(topic.get("says"), str, file, f"rules.{name}.says")
    for keys, given in topic.items():
        if keys in _HEADINGS:
            continue
        check_shape(given, [str], file, f"rules.{name}.{keys!r}")
        if len(given) not in (1, 2):
            raise CodegenError(
                f"{file}: rules.{name}.{keys!r} must hold a need, or that and a VUID"
            )
        needed, vuid = given[0], given[1] if len(given) > 1 else None
        if vuid and not vuid.startswith("VUID-"):
            vuid = f"VUID-{vuid}" if vuid.startswith("Vk") else f"VUID-RuntimeSpirv-{vuid}"
        ways = [] if needed == "never" else [each.strip() for each in needed.split("|")]
        for stage, flag in stages.items() if _EACH_STAGE in keys.split() else [("", "")]:
            flagged = [re.sub(f"(?<==){_EACH_STAGE}$", flag, each) for each in ways]
            choices = ((stage if each == _EACH_STAGE else each).split(",") for each in keys.split())
            for words in product(*choices):
                yield Line((name, *words), flagged, vuid)
