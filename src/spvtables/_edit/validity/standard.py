"""What a module is valid for, so that an edit can be held to the same."""

from __future__ import annotations

from dataclasses import dataclass, replace

from spvtables._analysis.snapshot import Snapshot
from spvtables._analysis.values.sizes import has_open_sizes
from spvtables._assembler.targets import TARGET_ENVIRONMENTS
from spvtables._binary.module import Module
from spvtables._core.errors import EditError, SpirvError
from spvtables._edit.declaring import is_kernel
from spvtables._edit.spec_constants import with_defaults
from spvtables._validate.causes import causes
from spvtables._validate.driver import run_checks
from spvtables._validate.options import Options, environment, with_implied
from spvtables._validate.structure.features import UNSUPPORTED_CAPABILITY
from spvtables._validate.validation import Validation

Version = tuple[int, int]

# What a device may allow beyond its API. Those that fewer devices have come first.
_RELAXATIONS = (
    "scalar_block_layout",
    "workgroup_scalar_block_layout",
    "uniform_buffer_standard_layout",
    "relax_block_layout",
    "allow_localsizeid",
    "allow_offset_texture_operand",
    "allow_vulkan_32_bit_bitwise",
)
_STRICT = Options()
_LOOSE = replace(_STRICT, **dict.fromkeys(_RELAXATIONS, True))
# The rules without which a module cannot be taken apart into functions, blocks and uses.
_OF_STRUCTURE = """unreadable grammar section-order undefined-id redefined-id not-a-type not-a-value
    forward-reference function-layout place-in-block branch-target decoration-group""".split()
# It checks no capabilities, so it serves only the version that it is named after.
_ONLY_FOR_ITS_VERSION = "vulkan1.1spv1.4"


@dataclass(frozen=True)
class Standard:
    """`target_env` is None where only SPIR-V's own rules hold.

    `tolerated` has the rules that the module draws warnings of, and None stands for all. The
    validator knows no size that a specialisation constant gives, so `holds_with_defaults` says
    whether the module is also valid once those have their defaults.
    """

    target_env: str | None = None
    options: Options = _STRICT
    tolerated: frozenset[str] | None = None
    holds_with_defaults: bool = False

    def faults(self, module: Module) -> list[str]:
        """The message of each way in which the module falls short."""
        v = _validation(module, self.target_env, self.options)
        warnings = [] if self.tolerated is None else v.warnings
        new = [each for each in warnings if each[1].rule.name not in (self.tolerated or ())]
        if found := v.problems or new:
            return [finding.message for _, finding in causes(v, found)]
        if not (self.holds_with_defaults and has_open_sizes(v.snapshot)):
            return []
        try:
            return Standard(self.target_env, self.options).faults(with_defaults(module))
        except EditError as error:
            return [str(error)]

    def moved(self, old: Version, new: Version) -> Standard:
        """The same for a module that changes its version: the oldest release that takes it."""
        if old == new or self.target_env is None:
            return self
        if UNSUPPORTED_CAPABILITY.name in (self.tolerated or ()):
            return replace(self, target_env=None)  # It only passed for want of a check.
        env = environment(self.target_env)
        before, after = (_releases(env.is_opencl, each) for each in (old, new))
        # One that needed more than its version does keeps that release.
        stays = self.target_env in after and self.target_env not in before[:1]
        target_env = self.target_env if stays else next(iter(after), None)
        return replace(self, target_env=target_env, options=with_implied(self.options, env))

    def for_env(self, target_env: str) -> Standard:
        """The caller's choice of API. It may warn of other things than the module's own."""
        if target_env == self.target_env:
            return self
        return replace(self, target_env=target_env, tolerated=None)


def standard_of(module: Module) -> Standard | None:
    """The oldest release of its API, with the relaxations that it needs. None if it is invalid."""
    try:
        releases = _releases(is_kernel(Snapshot.of(module)), module.header.version)
    except SpirvError:  # It has no binary, as when an id is too high for any bound.
        return None
    target_env, options = next(iter(releases), None), _STRICT
    if (v := _validation(module, target_env, options)).problems:
        if not _passes(module, None, _LOOSE):
            return None
        if releases and _passes(module, releases[-1], _LOOSE):
            target_env = next(each for each in releases if _passes(module, each, _LOOSE))
        else:
            target_env = None
        options = _least_relaxed(module, target_env)
        v = _validation(module, target_env, options)
    tolerated = frozenset(finding.rule.name for _, finding in v.warnings)
    standard = Standard(target_env, options, tolerated, holds_with_defaults=True)
    if has_open_sizes(v.snapshot) and standard.faults(module):
        return replace(standard, holds_with_defaults=False)
    return standard


def structural_fault(module: Module) -> str | None:
    """The first problem that keeps the module from being rewritten."""
    v = _validation(module, None, _LOOSE)
    serious = [each for each in v.problems if each[1].rule.name in _OF_STRUCTURE]
    return next((finding.message for _, finding in causes(v, serious)), None)


def oldest_release(of_opencl: bool, version: Version) -> str | None:
    return next(iter(_releases(of_opencl, version)), None)


def _releases(of_opencl: bool, version: Version) -> list[str]:
    """Those that take the version, oldest first."""
    return [
        name
        for name, newest in TARGET_ENVIRONMENTS.items()
        if name.startswith("opencl" if of_opencl else "vulkan") and not name.endswith("embedded")
        if newest == version or (newest > version and name != _ONLY_FOR_ITS_VERSION)
    ]


def _least_relaxed(module: Module, target_env: str | None) -> Options:
    if _passes(module, target_env, _STRICT):
        return _STRICT
    options = _LOOSE
    for name in _RELAXATIONS:
        if _passes(module, target_env, stricter := replace(options, **{name: False})):
            options = stricter
    return options


def _passes(module: Module, target_env: str | None, options: Options) -> bool:
    return not _validation(module, target_env, options).problems


def _validation(module: Module, target_env: str | None, options: Options) -> Validation:
    return run_checks(module, environment(target_env), options)
