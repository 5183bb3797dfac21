"""Holds the inputs and the result to the validator's rules."""

from collections.abc import Sequence

from spvtables._binary.module import Module
from spvtables._link.errors import raise_any
from spvtables._validate.report import ValidationProblem
from spvtables._validate.validate import validate

# The newest, which takes every version of SPIR-V.
_ANY_VULKAN = "vulkan1.4"


def problems_of(module: Module, target_env: str | None = None) -> list[ValidationProblem]:
    """What only some devices allow, or a later step mends, is no concern of the linker's."""
    return validate(
        module,
        target_env=target_env,
        skip_block_layout=True,
        relax_struct_store=True,
        allow_localsizeid=True,
        allow_offset_texture_operand=True,
        allow_vulkan_32_bit_bitwise=True,
        before_hlsl_legalization=True,
    ).problems


def check_result(linked: Module, inputs: Sequence[Module], names: str, *, is_shader: bool) -> None:
    """A library's function may be right in itself, and wrong for the stage that calls it."""
    problems = problems_of(linked)
    if is_shader and not problems and (problems := problems_of(linked, _ANY_VULKAN)):
        # An input that broke one of Vulkan's rules already is meant for another API.
        broken = {each.rule for module in inputs for each in problems_of(module, _ANY_VULKAN)}
        problems = [each for each in problems if each.rule not in broken]
    raise_any([f"{names} are valid apart, but not together: {each.message}" for each in problems])
