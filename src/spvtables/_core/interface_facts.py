"""The rows of the tables of built-ins, decorations and execution modes.

The files in `grammar/` that they are rendered from explain each field.
"""

from collections.abc import Mapping
from typing import NamedTuple

Numbers = tuple[int, ...]


class Shape(NamedTuple):
    """The type of a built-in. A `width` or `length` of 0 stands for any, and None for no array."""

    scalar: str  # "float", "int" or "bool"
    width: int
    components: int = 1
    columns: int = 1
    length: int | None = None


class BuiltInFacts(NamedTuple):
    shape: Shape | None = None
    input: Numbers = ()
    output: Numbers = ()
    constant: Numbers = ()
    arrayed: Numbers = ()
    tolerated: Numbers = ()
    alone: bool = False
    primitive: bool = False
    advice: bool = False
    mode: int | None = None
    decoration: int | None = None
    capabilities: Numbers = ()
    capability_stages: Numbers = ()
    vuids: Mapping[str, str] = {}


class Targets(NamedTuple):
    kinds: tuple[str, ...]
    opcodes: Numbers


class DecorationFacts(NamedTuple):
    on: Targets = Targets(("id", "member"), ())
    advised: Targets | None = None
    in_groups: bool = False
    on_target: bool = False
    repeats: bool = False
    excludes: int | None = None
    storage: Numbers = ()
    vulkan: bool = True
    vuid: str | None = None


class ModeFacts(NamedTuple):
    stages: Numbers | None = None
    vulkan_stages: Numbers | None = None
    advised: Numbers | None = None
    repeats: bool = False
    excludes: Numbers = ()
    vuid: str | None = None


class ModeChoice(NamedTuple):
    stages: Numbers
    modes: Numbers
    needed: bool = False
