"""The shaders of tests/data/device/cases.txt, and devices to hold them against.

Their binaries are kept in one archive. `SPVTABLES_REFRESH=1` has conformance compile it again.
"""

import json
import tarfile
from dataclasses import dataclass
from functools import cache

import spvtables as spv
from spvtables._generated.vulkan import KINDS, PROVIDERS, STRUCTURES
from tests.support import DATA

FOLDER = DATA / "device"
LAVAPIPE = FOLDER / "lavapipe.json"
ARCHIVE = FOLDER / "cases.tgz"


@dataclass(frozen=True)
class Case:
    """`numbers` holds N within the limit and beyond it, or just None."""

    title: str
    stage: str
    version: str
    numbers: tuple
    declarations: str
    body: str

    @property
    def name(self):
        return self.title.partition("/")[0]

    def is_offered_by(self, device):
        is_switch = KINDS.get(self.name) in ("feature", "bool") or self.name.startswith("VK_")
        return is_switch and device.has(self.name)

    def file(self, number=None):
        return f"{self.title.replace('/', '.')}{'' if number is None else f'.{number}'}.spv"

    def binary(self, number=None):
        return _binaries()[self.file(number)]

    def __str__(self):
        return self.title


def _cases():
    for section in (FOLDER / "cases.txt").read_text().split("\n== ")[1:]:
        heading, _, text = section.partition("\n")
        title, stage, version, *numbers = heading.split()
        declarations, _, body = f"\n{text}".partition("\n> ")
        numbers = tuple(map(int, numbers)) or (None,)
        yield Case(title, stage, version, numbers, declarations, body)


CASES = list(_cases())
BY_TITLE = {each.title: each for each in CASES}


@cache
def _binaries():
    with tarfile.open(ARCHIVE) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive}


def module_of(title, number=None):
    return spv.decode(BY_TITLE[title].binary(number))


def write_profile(path, version="1.0", *, name="GPU", **block):
    """`block` has the keys of a block of capabilities, such as `features`."""
    profile = {"api-version": f"{version}.0", "capabilities": ["all"]}
    path.write_text(json.dumps({"capabilities": {"all": block}, "profiles": {name: profile}}))
    return path


def with_enabled(path, version, features, extensions, source=LAVAPIPE):
    """The device of `source` as an application has it that enables just these."""
    stated = {}
    for name, kind in KINDS.items():
        if kind == "feature":
            structure = next(iter(PROVIDERS[name].values()))
            own = next(own for own, each in STRUCTURES[structure].items() if each == name)
            stated.setdefault(structure, {})[own] = name in features
    (block,) = json.loads(source.read_text())["capabilities"].values()
    listed = dict.fromkeys(extensions, 1)
    write_profile(path, version, features=stated, extensions=listed, properties=block["properties"])
    return spv.Device.load(path)
