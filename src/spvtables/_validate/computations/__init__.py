"""Checks of the instructions that compute values, most of which are one-line signatures.

An instruction's signature is checked first, so the code in this folder can rely on it.
"""

from spvtables._validate.computations.extended import written_checks
from spvtables._validate.computations.signatures import CORE, signature_checks
from spvtables._validate.computations.stages import stage_checks
from spvtables._validate.registry import Check


def checks_for(opcode: int) -> tuple[Check, ...]:
    return (*signature_checks(CORE, opcode), *stage_checks(CORE, opcode))


def ext_checks_for(set_module: str, number: int) -> tuple[Check, ...]:
    return (
        *signature_checks(set_module, number),
        *stage_checks(set_module, number),
        *written_checks(set_module, number),
    )
