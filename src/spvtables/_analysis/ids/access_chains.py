"""Which words of an access chain hold what, and which type its indices walk."""

from typing import NamedTuple

from spvtables._analysis.types.table import TypeInfo, Types
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP


class ChainPlaces(NamedTuple):
    """Indices into a chain's words, with 0 for an operand that it lacks.

    Only an untyped chain states its `base_type`. The `element` steps from the base to a neighbour
    in an array, before the indices step into it.
    """

    base_type: int
    base: int
    element: int
    first_index: int


CHAINS = {
    opcode: places
    for opcodes, places in (
        (OP("AccessChain InBoundsAccessChain"), ChainPlaces(0, 3, 0, 4)),
        (OP("PtrAccessChain InBoundsPtrAccessChain"), ChainPlaces(0, 3, 4, 5)),
        (OP("UntypedAccessChainKHR UntypedInBoundsAccessChainKHR"), ChainPlaces(3, 4, 0, 5)),
        (OP("UntypedPtrAccessChainKHR UntypedInBoundsPtrAccessChainKHR"), ChainPlaces(3, 4, 5, 6)),
    )
    for opcode in opcodes
}


def walked_type(types: Types, chain: Words) -> TypeInfo:
    """The type into which the first index steps."""
    places = CHAINS[chain[0] & 0xFFFF]
    if places.base_type:
        return types[chain[places.base_type]]
    return types.of_value(chain[places.base]).element
