"""Finds an instruction's signature. A table's module is imported when it is first needed."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from spvtables._generated.signatures import TABLES
from spvtables._validate.computations.operation import Operation
from spvtables._validate.registry import Check
from spvtables._validate.rules import Broken

if TYPE_CHECKING:
    from spvtables._binary.operands.anatomy import Words
    from spvtables._validate.computations.operation import Signature
    from spvtables._validate.context import Context

# Stands for the core where the module of an extended set is expected.
CORE = ""


def find_signature(set_module: str, number: int) -> Signature | None:
    for owner, table, numbers in TABLES:
        if owner == set_module and number in numbers:
            rows = import_module(f"spvtables._generated.signatures.{table}").SIGNATURES
            signature: Signature = rows[owner][number]
            return signature
    return None


def signature_checks(set_module: str, number: int) -> tuple[Check, ...]:
    signature = find_signature(set_module, number)
    if signature is None:
        return ()
    _, enforced, advised, reads_ids = signature

    def check_signature(v: Context, words: Words) -> None:
        op = Operation(v, words)
        if enforced:
            enforced(op)
        if advised:
            try:
                advised(op)
            except Broken as finding:
                op.warn(finding)

    return (Check(check_signature, "operands" if reads_ids else "types"),)
