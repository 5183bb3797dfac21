"""The limits that every implementation must reach, and that a portable module stays within."""

from collections import Counter

from spvtables._analysis.ids.access_chains import CHAINS
from spvtables._binary.operands.anatomy import Words
from spvtables._binary.tables.known import OP, STORAGE
from spvtables._generated.roles import VARIABLES
from spvtables._validate.context import Context
from spvtables._validate.registry import checks, checks_module
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

LIMIT = Rule(
    "limit",
    "The specification limits the ids, variables, struct members, parameters, cases, indices and "
    "nesting that a driver must handle. The --max options change these limits.",
)


def _beyond(subject: str, count: int, things: str, limit: int) -> str:
    return f"{subject} has {count:,} {things}, but the limit is {limit:,}"


def _check_count(v: Context, words: Words, count: int, things: str, limit: int) -> None:
    if count > limit:
        raise Broken(LIMIT, _beyond(v.subject(words), count, things, limit))


@checks("TypeStruct")
def _members(v: Context, words: Words) -> None:
    _check_count(v, words, len(words) - 2, "members", v.options.max_struct_members)


@checks("TypeFunction", by="types")
def _parameters(v: Context, words: Words) -> None:
    _check_count(v, words, len(words) - 3, "parameters", v.options.max_function_args)


@checks("Switch")
def _cases(v: Context, words: Words) -> None:
    _check_count(v, words, len(v.anatomy(words).ids) - 2, "cases", v.options.max_switch_branches)


@checks(frozenset(CHAINS), by="types")
def _indices(v: Context, words: Words) -> None:
    count = len(words) - CHAINS[words[0] & 0xFFFF].first_index
    _check_count(v, words, count, "indices", v.options.max_access_chain_indexes)


@checks_module
def _id_bound(v: Validation) -> None:
    bound, limit = v.snapshot.header.bound, v.options.max_id_bound
    if bound > limit:
        v.report(LIMIT, f"the header's bound on ids is {bound:,}, but the limit is {limit:,}")


@checks_module
def _variables(v: Validation) -> None:
    options, indices = v.options, v.snapshot.indices(*VARIABLES)
    if len(indices) <= min(options.max_local_variables, options.max_global_variables):
        return
    counts = Counter(v.snapshot.words[index][3] == STORAGE.Function for index in indices)
    if counts[True] > (limit := options.max_local_variables):
        v.report(LIMIT, _beyond("the module", counts[True], "local variables", limit))
    if counts[False] > (limit := options.max_global_variables):
        v.report(LIMIT, _beyond("the module", counts[False], "global variables", limit))


@checks_module
def _struct_depth(v: Validation) -> None:
    """An array or a pointer between two structs ends the count."""
    depths: dict[int, int] = {}
    for words in v.find(OP.TypeStruct):
        depth = depths[words[1]] = 1 + max((depths.get(id, 0) for id in words[2:]), default=0)
        if depth > (limit := v.options.max_struct_depth):
            raise Broken(
                LIMIT, _beyond(v.name(words[1]), depth, "levels of structs", limit), on=words
            )
