"""Runs the passes, in the order in which each makes work for the next."""

from collections.abc import Callable, Collection
from itertools import cycle, islice

from spvtables._binary.tables.known import CAPABILITY
from spvtables._ir.functions import Function
from spvtables._ir.program import Program
from spvtables._optimize.aggregates import split_aggregates
from spvtables._optimize.blocks import merge_blocks
from spvtables._optimize.calls import CallGraph, calls_of, remove_functions, size_of
from spvtables._optimize.common import share_common_subexpressions
from spvtables._optimize.context import Context
from spvtables._optimize.copies import read_through_copies
from spvtables._optimize.dead_branches import remove_dead_branches
from spvtables._optimize.dead_code import remove_dead_code
from spvtables._optimize.exits import shorten_exits
from spvtables._optimize.inlining import Inliner
from spvtables._optimize.memory import remove_needless_accesses
from spvtables._optimize.parameters import simplify_parameters
from spvtables._optimize.privates import localize_privates
from spvtables._optimize.selects import flatten_selections
from spvtables._optimize.simplify import simplify
from spvtables._optimize.unused import remove_unused_globals
from spvtables._optimize.variables import promote_variables

# Each changes one function, and says whether it did.
_LOCAL_PASSES: dict[str, Callable[[Function, Context], bool]] = {
    "aggregates": split_aggregates,
    "variables": promote_variables,
    "common": share_common_subexpressions,
    "memory": remove_needless_accesses,
    "simplify": simplify,
    "dead_branches": remove_dead_branches,
    "dead_code": remove_dead_code,
    "blocks": merge_blocks,
    "exits": shorten_exits,
    "selects": flatten_selections,
    "copies": read_through_copies,
}
PASSES = (*_LOCAL_PASSES, "inlining", "parameters", "privates", "unused")
# Real shaders come to rest well before these, which keep the time linear for all others.
_MOST_ROUNDS = 8
_MOST_PROGRAM_ROUNDS = 4


def optimize_program(
    program: Program, *, keep_resources: bool = False, passes: Collection[str] = PASSES
) -> None:
    """`passes` is for tests, which try each alone."""
    # There, one struct or composite may go on in further instructions, which the IR keeps apart.
    if CAPABILITY.LongCompositesINTEL in program.capabilities:
        return
    context = Context(program, keep_resources=keep_resources)
    local = [run for name, run in _LOCAL_PASSES.items() if name in passes]
    if "inlining" in passes:
        # From the top down, since each caller would otherwise go over its callees' code again.
        graph = _call_graph(context)
        inliner = Inliner(context, graph.recursive, only_single=True)
        for function in reversed(graph.callees_first):
            if function not in inliner.emptied:
                inliner.run(function)
    stale = set(program.functions)
    for _ in range(_MOST_PROGRAM_ROUNDS):
        graph = _call_graph(context)
        if "privates" in passes:
            stale |= localize_privates(context)
        inliner = Inliner(context, graph.recursive, only_single=False)
        is_at_rest = True
        for function in graph.callees_first:
            if ("inlining" in passes and inliner.run(function)) or function in stale:
                stale.discard(function)
                _tidy(function, context, local)
                is_at_rest = False
            if "parameters" in passes and simplify_parameters(function, context):
                _tidy(function, context, local)
                stale.update(call.block.function for call in calls_of(function) if call.block)
                is_at_rest = False
        if is_at_rest:
            break
    if "unused" in passes:
        remove_unused_globals(context)


def _call_graph(context: Context) -> CallGraph:
    graph = CallGraph(context)
    remove_functions(graph.unused, context)
    return graph


def _tidy(
    function: Function, context: Context, passes: list[Callable[[Function, Context], bool]]
) -> None:
    context.saved += size_of(function)
    quiet = 0
    for run in islice(cycle(passes), _MOST_ROUNDS * len(passes)):
        quiet = 0 if run(function, context) else quiet + 1
        if quiet == len(passes):
            break
    context.saved -= size_of(function)
