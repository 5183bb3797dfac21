"""`validate`: runs the checks, and turns what they find into a report."""

from __future__ import annotations

from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.source.instruction_lines import Places
from spvtables._binary.codec import decode
from spvtables._binary.module import Module
from spvtables._core.errors import DecodeError, EncodeError, brief
from spvtables._core.limits import MAX_INPUT_SIZE, MAX_PROBLEMS
from spvtables._validate.causes import causes
from spvtables._validate.driver import run_checks
from spvtables._validate.excerpts import Listing, ListingOf, excerpt
from spvtables._validate.naming import friendly_names
from spvtables._validate.options import Environment, Options, environment
from spvtables._validate.report import ValidationProblem, ValidationReport
from spvtables._validate.structure.grammar_fit import UNREADABLE
from spvtables._validate.validation import NOWHERE, Validation

if TYPE_CHECKING:
    from collections.abc import Callable

    from spvtables._binary.words.framing import Binary
    from spvtables._device.device import Device
    from spvtables._device.judging import Judge
    from spvtables._validate.rules import Broken

_OPTION_NAMES = tuple(Options.__dataclass_fields__)


def validate(
    module: Module | Binary,
    *,
    target_env: str | None = None,
    device: Device | None = None,
    relax_logical_pointer: bool = False,
    relax_block_layout: bool = False,
    uniform_buffer_standard_layout: bool = False,
    scalar_block_layout: bool = False,
    workgroup_scalar_block_layout: bool = False,
    skip_block_layout: bool = False,
    relax_struct_store: bool = False,
    allow_localsizeid: bool = False,
    allow_offset_texture_operand: bool = False,
    allow_vulkan_32_bit_bitwise: bool = False,
    before_hlsl_legalization: bool = False,
    max_struct_members: int = Options.max_struct_members,
    max_struct_depth: int = Options.max_struct_depth,
    max_local_variables: int = Options.max_local_variables,
    max_global_variables: int = Options.max_global_variables,
    max_switch_branches: int = Options.max_switch_branches,
    max_function_args: int = Options.max_function_args,
    max_control_flow_nesting_depth: int = Options.max_control_flow_nesting_depth,
    max_access_chain_indexes: int = Options.max_access_chain_indexes,
    max_id_bound: int = Options.max_id_bound,
    max_size: int = MAX_INPUT_SIZE,
) -> ValidationReport:
    """Check a module against the specification, as `spirv-val` does.

    The options that are not listed here are the flags of `spirv-val`, with underscores.
    `spvtables val --help` describes each.

    Args:
        module: A module, or its binary. Bytes that do not decode give a problem.
        target_env: Adds the rules of an API, as "vulkan1.3" does.
        device: Adds what this device lacks. The environment and the layout rules are then its own,
            and `target_env` can only choose an older version of Vulkan.
        max_size: The most bytes of a binary to accept.

    Raises:
        UnknownNameError: There is no such `target_env`.
        TypeError: `module` is neither a module nor a binary, `device` is no `Device`, or a limit
            is not an int.

    >>> from spvtables import assemble
    >>> validate(assemble("OpCapability Shader OpCapability Linkage")).problems[0].message
    'the module has no OpMemoryModel'
    """
    given = itemgetter(*_OPTION_NAMES)(locals())
    if not {int, bool}.issuperset(map(type, given)):
        for name, value in zip(_OPTION_NAMES, given, strict=True):
            if not isinstance(value, int):
                raise TypeError(f"{name} must be an int or a bool, not {brief(value)}")
    if device is None:
        return report_on(module, environment(target_env), _options(given), max_size)
    if not hasattr(device, "_judge"):
        raise TypeError(f"expected a Device, as Device.load() gives, got {brief(device)}")
    judge = device._judge(target_env)
    return report_on(module, judge.env, _options(given), max_size, judge=judge)


@lru_cache(maxsize=64)
def _options(values: tuple[Any, ...]) -> Options:
    return Options(**dict(zip(_OPTION_NAMES, values, strict=True)))


def report_on(
    data: Module | Binary,
    env: Environment,
    options: Options,
    max_size: int = MAX_INPUT_SIZE,
    names: Callable[[int], str] | None = None,
    listing_of: ListingOf = Listing,
    judge: Judge | None = None,
) -> ValidationReport:
    """`names` and `listing_of` let the messages quote the text that a module was made from.

    `judge` adds what a device lacks, and `env` must then be its own.
    """
    try:
        module = data if isinstance(data, Module) else decode(data, max_size=max_size)
        if judge:
            v = judge.check(Snapshot.of(module), options, names or friendly_names(module))
        else:
            v = run_checks(module, env, options, names)
        return _report(module, v, listing_of)
    except DecodeError as error:
        return ValidationReport([ValidationProblem(UNREADABLE.name, error.message, error.index)])
    except EncodeError as error:
        return ValidationReport([ValidationProblem(UNREADABLE.name, str(error))])


def _report(module: Module, v: Validation, listing_of: ListingOf) -> ValidationReport:
    problems = causes(v, v.problems)
    refused = {index for index, _ in v.problems}
    warnings = causes(v, [each for each in v.warnings if each[0] not in refused])
    listing = listing_of(v)

    def described(index: int, finding: Broken, severity: str) -> ValidationProblem:
        name, message, vuid = finding.rule.name, finding.message, finding.vuid
        if index == NOWHERE:
            return ValidationProblem(name, message, vuid=vuid, severity=severity)
        source = v.snapshot.derived(Places).at(index)
        text = excerpt(v, listing, index, finding, source)
        word = finding.at or None
        return ValidationProblem(
            name, message, index, module[index], word, source, vuid, text, severity
        )

    return ValidationReport(
        [described(*each, "error") for each in problems[:MAX_PROBLEMS]],
        [described(*each, "warning") for each in warnings[:MAX_PROBLEMS]],
        sorted(v.unchecked),
        omitted=len(problems[MAX_PROBLEMS:]) + len(warnings[MAX_PROBLEMS:]),
    )
