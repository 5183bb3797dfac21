"""What `vulkan_needs` returns."""

from __future__ import annotations

from dataclasses import dataclass, field

from spvtables._analysis.source.instruction_lines import SourceLocation
from spvtables._binary.instruction import Instruction
from spvtables._core.errors import printable
from spvtables._core.limits import MAX_QUOTED
from spvtables._core.notebook import colored, preformatted
from spvtables._core.pickling import public


@public
@dataclass(frozen=True)
class VulkanOption:
    """One way to meet a need. `str()` gives it as in "maxPushConstantsSize >= 192".

    Attributes:
        kind: "version", "extension", "feature", "property" or "limit".
        name: As Vulkan spells it. A version is written as "1.2".
        value: The amount that a limit must allow, or the flag that a property must hold.
        structure: The structure that has the feature, the property or the limit as a member.
    """

    kind: str
    name: str
    value: int | str | None = None
    structure: str | None = None

    def __str__(self) -> str:
        if self.kind == "limit":
            return f"{self.name} {'<=' if self.name.startswith('min') else '>='} {self.value}"
        if self.kind == "version":
            return f"Vulkan {self.name}"
        return f"{self.value} in {self.name}" if self.value else self.name


@public
@dataclass(frozen=True)
class VulkanNeed:
    """Something that a module does, and the `options` of which a device must have one.

    Attributes:
        subject: What the module does, in words.
        options: The alternatives. There are none if no Vulkan device can do it.
        chosen: The option that the lists of `VulkanNeeds` hold, or None if there is none.
        is_guaranteed: Whether every device has that, given the version and the other needs.
        shader: The module's place among those that were given, from 0.
        index: The place of the instruction that causes it; None for the module as a whole.
        instruction: That instruction, or None.
        source: Where that instruction comes from, if the module says.
        vuid: Vulkan's name for the rule, if it has one.
    """

    subject: str
    options: tuple[VulkanOption, ...]
    chosen: VulkanOption | None
    is_guaranteed: bool
    shader: int
    index: int | None
    instruction: Instruction | None = field(repr=False)
    source: SourceLocation | None
    vuid: str | None

    @property
    def place(self) -> str:
        """The source line, or else the instruction; empty for the module as a whole."""
        if self.source:
            return f"{printable(self.source.file, MAX_QUOTED)}:{self.source.line}"
        return f"instruction {self.index}" if self.instruction else ""

    def __str__(self) -> str:
        ways = " or ".join(map(str, self.options))
        said = f"{self.subject} {f'needs {ways}' if ways else 'is not available in Vulkan'}"
        return f"{said} ({self.place})" if self.place else said


@public
@dataclass(frozen=True)
class VulkanNeeds:
    """What to ask of a device. Where there are alternatives, the lists hold one choice.

    Attributes:
        version: The lowest version of Vulkan that serves, such as (1, 1).
        extensions: The device extensions to enable with it, and those that they depend on.
        features: The features to enable.
        properties: What the device's properties must say, such as a subgroup operation's flag.
        limits: The amount that each limit must allow.
        needs: Each need with its alternatives and its cause, in the order of the instructions.
    """

    version: tuple[int, int]
    extensions: list[str]
    features: list[str]
    properties: list[str]
    limits: dict[str, int]
    needs: list[VulkanNeed]

    @property
    def impossible(self) -> list[VulkanNeed]:
        """The needs that no Vulkan device meets, such as an OpenCL kernel's."""
        return [each for each in self.needs if not each.options]

    def __str__(self) -> str:
        lines = ["Vulkan {}.{}".format(*self.version)]
        lines += [
            f"{title}: {', '.join(names)}"
            for title, names in (("extensions", self.extensions), ("features", self.features))
            if names
        ]
        return "\n".join(lines + [f"  {each}" for each in self.needs if not each.is_guaranteed])

    def _repr_html_(self) -> str:
        return preformatted([colored(line, None) for line in str(self).split("\n")])
