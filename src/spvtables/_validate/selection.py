"""The checks that apply to an instruction, in the order in which they run."""

from functools import cache, lru_cache

from spvtables._binary.anatomy import Anatomy, Words
from spvtables._binary.spellings import name_of
from spvtables._generated.roles import EXTENDED
from spvtables._validate import operations
from spvtables._validate.registry import COVERED, INSTRUCTION_CHECKS, Check, load_checks


def checks_of(anatomy: Anatomy, words: Words) -> tuple[tuple[Check, ...], str | None]:
    """Also gives the instruction's name if it has no rule beyond the grammar."""
    if anatomy.opcode in EXTENDED and anatomy.ext_set:
        return _for_extended(anatomy.opcode, anatomy.ext_set.module, words[4])
    return _for_opcode(anatomy.opcode)


@cache
def _for_opcode(opcode: int) -> tuple[tuple[Check, ...], str | None]:
    load_checks()
    own = (*operations.checks_for(opcode), *INSTRUCTION_CHECKS.get(opcode, ()))
    return own, None if own or opcode in COVERED else name_of("Op", opcode)


@lru_cache(maxsize=4096)
def _for_extended(opcode: int, set: str, number: int) -> tuple[tuple[Check, ...], str | None]:
    own = operations.ext_checks_for(set, number) if set else ()
    # A non-semantic set that has no grammar cannot change what a module does.
    unchecked = name_of(f"{set}.Op", number) if set and not own else None
    return (*_for_opcode(opcode)[0], *own), unchecked
