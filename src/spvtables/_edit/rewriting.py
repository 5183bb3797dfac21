"""Lets an edit work on the IR."""

from collections.abc import Iterator
from contextlib import contextmanager

from spvtables._binary.module import Module
from spvtables._ir.lift import lift
from spvtables._ir.lower import lower
from spvtables._ir.program import Program


@contextmanager
def rewritten(module: Module) -> Iterator[Program]:
    """What the block makes of the program becomes the module, whose structure must be sound."""
    program = lower(module)
    # A new node must not get an id that `new_id` has handed out.
    program.header = program.header.replace(bound=max(program.header.bound, module._next_id or 0))
    yield program
    result = lift(program)
    module._source = result._source
    module[:] = result
    module.header = result.header
