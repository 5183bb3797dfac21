"""Capabilities, extensions and versions: what the grammar demands, and what an API allows."""

from spvtables._analysis.needs.grammar_needs import AMD_BALLOT, GrammarNeed, needs_of
from spvtables._binary.operands.anatomy import Anatomy, Words
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.tables.sets import NON_SEMANTIC_EXTENSION, NON_SEMANTIC_PREFIX
from spvtables._binary.tables.spellings import name_of
from spvtables._binary.words.strings import read_string
from spvtables._core.errors import brief
from spvtables._generated.environments import (
    CAPABILITIES_SINCE,
    EXTENSIONS_SINCE,
    TOLERATED_EXTENSIONS,
)
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_in_module, checks_module, covers
from spvtables._validate.rules import VERSION, Rule
from spvtables._validate.validation import Need, Validation

UNSUPPORTED_CAPABILITY = Rule(
    "unsupported-capability",
    "Each API takes only some capabilities. Others come with a later release of the API, or with "
    "an extension that the module must declare.",
    immediate=False,
)
# What `_device/` reports, by the kind of thing that the device lacks.
DEVICE_RULES = {
    kind: Rule(f"device-{kind}", explanation, immediate=False, is_always_a_cause=True)
    for kind, explanation in {
        "version": "Each version of SPIR-V, and some of what a shader does, needs a device with a "
        "recent enough version of Vulkan.",
        "extension": "A device takes an extension of SPIR-V only if it has the extension of Vulkan "
        "that goes with it, or a version that has taken that in.",
        "feature": "Much of what a valid shader may do is optional for a device, which says what it "
        "can do in its features and properties. The application must also enable each feature.",
        "limit": "A device has limits on the size of workgroups and their memory, on inputs and "
        "outputs, on descriptors and on push constants.",
    }.items()
}

_RESERVED = OP(
    "ImageSparseSampleProjImplicitLod ImageSparseSampleProjExplicitLod "
    "ImageSparseSampleProjDrefImplicitLod ImageSparseSampleProjDrefExplicitLod"
)
_OF_OPENCL_IMAGES = CAPABILITY(
    "LiteralSampler Sampled1D Image1D SampledBuffer ImageBuffer ImageReadWrite"
)
_NON_SEMANTIC_SINCE = (1, 6)

covers("ConditionalCapabilityINTEL ConditionalExtensionINTEL")


@checks_module
def needs_of_the_grammar(v: Validation) -> None:
    has_amd_ballot = AMD_BALLOT in v.extensions
    key = "needs with ballot" if has_amd_ballot else "needs"
    for anatomy, indices in v.snapshot.alike.items():
        if (needs := anatomy.notes.get(key)) is None:
            needs = anatomy.notes[key] = grammar_needs(anatomy, has_amd_ballot)
        for need, at, is_tolerated in needs:
            subject, capabilities, extensions, version, last_version = need
            if last_version is None:
                if not v.can_skip(*capabilities):
                    ways = (capabilities, extensions, version)
                    v.require(subject, *ways, at=at, on=indices[0], as_warning=is_tolerated)
            elif v.version > last_version:
                message = "{} is gone after SPIR-V {}.{}, and the module is SPIR-V {}.{}"
                v.report(
                    VERSION, message.format(subject, *last_version, *v.version), indices[0], at=at
                )
    for index in v.snapshot.indices(*_RESERVED):
        subject = v.subject(v.snapshot.words[index])
        v.report(VERSION, f"{subject} is reserved, and no version of SPIR-V allows it", index)


def grammar_needs(
    anatomy: Anatomy, has_amd_ballot: bool
) -> tuple[tuple[GrammarNeed, int, bool], ...]:
    """Each need, its word, and whether spirv-val overlooks it, as it does an extended set's."""
    uses = [("Op", anatomy.opcode, 0), *anatomy.enumerants]
    if anatomy.ext_set:
        uses.append((anatomy.ext_set.table, anatomy.ext_number, 0))
    return tuple(
        (need, at, "." in table)
        for table, value, at in uses
        if value in descriptors_of(table)
        for need in needs_of(table, value, has_amd_ballot)
    )


@checks_in_module("Capability")
def _allowed_capability(v: Validation, words: Words) -> None:
    if not (v.is_vulkan or v.env.is_opencl):
        return
    capability = words[1]
    since = CAPABILITIES_SINCE["vulkan" if v.is_vulkan else "opencl"].get(capability)
    if v.env.is_embedded and capability == CAPABILITY.Int64:
        since = None
    if v.env.is_opencl and capability in _OF_OPENCL_IMAGES:
        declared = (each[1] for each in v.find(OP.Capability))
        since = since if CAPABILITY.ImageBasic in declared else None
    if since is not None and since <= v.env.release:
        return
    name = name_of("Capability", capability)
    # spirv-val has no list of capabilities for this one environment.
    is_tolerated = v.env.name == "vulkan1.1spv1.4"
    if extensions := descriptors_of("Capability")[capability].extensions:
        subject = f"in {v.env.name}, the capability {name}"
        v.require(subject, extensions=extensions, at=1, as_warning=is_tolerated)
        return
    later = "" if since is None else "; it comes with release {}.{}".format(*since)
    say = v.warn if is_tolerated else v.report
    say(UNSUPPORTED_CAPABILITY, f"{v.env.name} has no capability {name}{later}", at=1)


@checks_in_module("Extension")
def _extension_version(v: Validation, words: Words) -> None:
    name = read_string(words[1:])
    since = EXTENSIONS_SINCE.get(name)
    # No declaration meets this need, so it is not among those that `declare_missing` is told of.
    if since and not v.meets(name, Need((), (), since), None):
        say = v.warn if name in TOLERATED_EXTENSIONS else v.report
        message = "{} needs SPIR-V {}.{}, but the module is SPIR-V {}.{}"
        say(VERSION, message.format(name, *since, *v.version), at=1)


@checks("ExtInstImport")
def _non_semantic_import(v: Context, words: Words) -> None:
    name = read_string(words[2:])
    if name.startswith(NON_SEMANTIC_PREFIX):
        v.require(f"the set {brief(name)}", (), [NON_SEMANTIC_EXTENSION], _NON_SEMANTIC_SINCE, at=2)
