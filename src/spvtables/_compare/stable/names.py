"""Gives every id of a binary its stable name."""

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.codec import decode
from spvtables._compare.side import Side
from spvtables._compare.stable.code import name_code
from spvtables._compare.stable.declarations import name_declarations
from spvtables._compare.stable.register import Register


def names_of(binary: bytes) -> dict[int, str]:
    """The names are distinct, and none depends on the number of an id."""
    side = Side(Snapshot.of(decode(binary, max_size=len(binary))))
    register = Register()
    name_declarations(side, register)
    for body in side.bodies:
        name_code(side, body, register)
    return register.names
