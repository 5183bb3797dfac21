"""Which of the validator's options a module needs. Each stands for a feature of the device."""

from collections.abc import Iterable
from dataclasses import replace

from spvtables._device.demands import Demands
from spvtables._generated.device_rules import RULES
from spvtables._validate.driver import check_all
from spvtables._validate.options import Options
from spvtables._validate.rules import MISSING_CAPABILITY, MISSING_EXTENSION
from spvtables._validate.structure.features import UNSUPPORTED_CAPABILITY
from spvtables._validate.structure.header import HEADER
from spvtables._validate.validation import Validation

# From the rarest feature to the commonest, which is the order in which they are done without.
RELAXATIONS = (
    "scalar_block_layout",
    "workgroup_scalar_block_layout",
    "uniform_buffer_standard_layout",
    "relax_block_layout",
    "allow_offset_texture_operand",
    "allow_vulkan_32_bit_bitwise",
)
# A module that is too new for a device has such problems, and is spared the further validations.
_NEVER_LIFTED = {HEADER, UNSUPPORTED_CAPABILITY, MISSING_CAPABILITY, MISSING_EXTENSION}


def relaxed(options: Options, names: Iterable[str]) -> Options:
    return replace(options, **dict.fromkeys(names, True))


def note_relaxations(v: Validation, demands: Demands) -> None:
    """Takes the problems that a feature would lift out of `v`, and notes them as demands."""
    enabled = [
        name
        for name in RELAXATIONS
        if not getattr(v.options, name) and ("relaxation", name) in RULES
    ]
    if not enabled or all(finding.rule in _NEVER_LIFTED for _, finding in v.problems):
        return
    lasting = {finding.rule for _, finding in _again(v, enabled).problems}
    lifted = {finding.rule for _, finding in v.problems} - lasting
    for name in tuple(enabled) if lifted else ():
        others = [each for each in enabled if each != name]
        # One fault of a block may have hidden another, so this is not only about `lifted`.
        if found := [each for each in _again(v, others).problems if each[1].rule not in lasting]:
            index, finding = min(found, key=lambda each: each[0])
            demands.note(("relaxation", name), index, detail=finding.message)
        else:
            enabled = others
    v.problems = [each for each in v.problems if each[1].rule not in lifted]


def _again(v: Validation, names: list[str]) -> Validation:
    return check_all(Validation(v.snapshot, v.env, relaxed(v.options, names), v._name_of_id))
