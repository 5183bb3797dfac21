"""The rules on operations, most of which are one-line signatures."""

from spvtables._validate.registry import Check


def checks_for(opcode: int) -> tuple[Check, ...]:
    return ()


def ext_checks_for(set_module: str, number: int) -> tuple[Check, ...]:
    return ()
