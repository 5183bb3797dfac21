"""The capabilities and extensions that a module lacks, for the edit that declares them."""

from spvtables._binary.module import Module
from spvtables._validate.driver import run_checks
from spvtables._validate.options import Options, environment
from spvtables._validate.validation import Need


def unmet_needs(module: Module, target_env: str | None = None) -> list[Need]:
    """In the order of the instructions that have them. Meeting these may uncover more."""
    needs = run_checks(module, environment(target_env), Options()).needs
    return sorted(needs, key=needs.__getitem__)
