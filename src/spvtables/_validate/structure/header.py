"""The header, and what every module must hold."""

from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import ADDRESSING, CAPABILITY, MEMORY_MODEL, OP
from spvtables._binary.tables.spellings import name_of
from spvtables._binary.words.framing import version_word
from spvtables._generated.roles import SECTIONS
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_module, covers
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.structure.grammar_fit import UNREADABLE
from spvtables._validate.validation import Validation

HEADER = Rule(
    "header",
    "The header states a version of SPIR-V, which must be one that the target environment takes.",
)
REQUIRED_INSTRUCTION = Rule(
    "required-instruction",
    "A module has exactly one OpMemoryModel. It has an entry point, unless it is a library that "
    "declares the capability Linkage.",
    immediate=False,
    is_always_a_cause=True,
)
MEMORY_MODEL_RULE = Rule(
    "memory-model",
    "OpMemoryModel says how pointers work and how memory is shared. Each API takes only some of "
    "the choices.",
    immediate=False,
)

_FIRST_VERSION = (1, 0)
_HANDLE_WIDTHS = (32, 64)

covers("Nop")


@checks_module
def _version(v: Validation) -> None:
    stated = "{}.{}".format(*v.version)
    word = v.snapshot.header.words[1]
    if word != version_word(v.version) or v.version < _FIRST_VERSION:
        raise Broken(HEADER, f"the version word {word:#010x} is not that of any version of SPIR-V")
    if v.version > v.env.version:
        newest = "{}.{}".format(*v.env.version)
        raise Broken(HEADER, f"the module is SPIR-V {stated}, but {v.env.name} ends at {newest}")
    if schema := v.snapshot.header.schema:
        v.warn(HEADER, f"the header's last word is reserved and must be 0, but it is {schema}")


@checks_module
def _padding(v: Validation) -> None:
    if count := v.snapshot.padding:
        message = f"{count} zero word{'s' * (count > 1)} after the last instruction must be cut off"
        raise Broken(UNREADABLE, message)


@checks_module
def _required_instructions(v: Validation) -> None:
    _exactly_one(v, OP.MemoryModel, "")
    if v.has(CAPABILITY.BindlessTextureNV):
        _exactly_one(v, OP.SamplerImageAddressingModeNV, ", which BindlessTextureNV needs")
    has_entry = any(entry.stage is not None for entry in v.entries)
    if not (has_entry or v.has(CAPABILITY.Linkage, CAPABILITY.GraphARM)):
        message = "the module has no OpEntryPoint, and does not declare the capability Linkage"
        v.report(REQUIRED_INSTRUCTION, message)


def _exactly_one(v: Validation, opcode: int, reason: str) -> None:
    found, name = v.snapshot.indices(opcode), name_of("Op", opcode)
    if not found:
        # The first instruction that would follow it shows where it is missing.
        later = (each for each in v.snapshot.opcodes if SECTIONS.get(each, 0) > SECTIONS[opcode])
        place = min(v.snapshot.indices(*later), default=None)
        v.report(REQUIRED_INSTRUCTION, f"the module has no {name}{reason}", place)
    for index in found[1:2]:
        v.report(REQUIRED_INSTRUCTION, f"the module has more than one {name}", index)


@checks("MemoryModel")
def _memory_model(v: Context, words: Words) -> None:
    addressing, memory = words[1:]
    found = name_of("AddressingModel", addressing), name_of("MemoryModel", memory)
    if memory != MEMORY_MODEL.Vulkan and v.has(CAPABILITY.VulkanMemoryModel):
        message = f"with the capability VulkanMemoryModel the model must be Vulkan, not {found[1]}"
        raise Broken(MEMORY_MODEL_RULE, message, at=2)
    if v.env.is_opencl and addressing not in ADDRESSING("Physical32 Physical64"):
        message = f"OpenCL's addressing model is Physical32 or Physical64, not {found[0]}"
        raise Broken(MEMORY_MODEL_RULE, message, at=1)
    if v.env.is_opencl and memory != MEMORY_MODEL.OpenCL:
        raise Broken(MEMORY_MODEL_RULE, f"OpenCL's memory model is OpenCL, not {found[1]}", at=2)
    if v.is_vulkan and addressing not in ADDRESSING("Logical PhysicalStorageBuffer64"):
        message = f"Vulkan's addressing model is Logical or PhysicalStorageBuffer64, not {found[0]}"
        raise Broken(MEMORY_MODEL_RULE, message, at=1, vuid="VUID-StandaloneSpirv-None-04635")


@checks("SamplerImageAddressingModeNV")
def _handle_width(v: Context, words: Words) -> None:
    if words[1] not in _HANDLE_WIDTHS:
        message = f"a bindless handle has 32 or 64 bits, not {words[1]}"
        raise Broken(MEMORY_MODEL_RULE, message, at=1)
