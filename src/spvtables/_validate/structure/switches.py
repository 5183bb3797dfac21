"""The cases of a switch, and how one may fall through to the next."""

from itertools import groupby

from spvtables._analysis.control.constructs import Construct, Constructs
from spvtables._analysis.control.flow import Flow, branch_targets
from spvtables._validate.rules import Broken, Rule
from spvtables._validate.validation import Validation

SWITCH_CASE = Rule(
    "switch-case",
    "A case is entered only from its switch, or by falling through from one other case. A case "
    "that falls through stands directly before the case that it falls to in the OpSwitch.",
)


def check_cases(
    v: Validation,
    flow: Flow,
    constructs: Constructs[int],
    switch: Construct[int],
    falls: list[tuple[Construct[int], Construct[int]]],
) -> None:
    """`falls` holds a pair of cases for each branch from one to another."""
    index = flow.terminator[switch.header]
    default, *targets = branch_targets(v.snapshot, v.snapshot.words[index])
    for target in (default, *targets):
        case = constructs.begun.get(target)
        if target != switch.merge and (case is None or case.owner is not switch):
            message = f"the case {v.name(target)} can be reached without passing its switch"
            raise Broken(SWITCH_CASE, message, on=flow.start[switch.header])
    next_of: dict[int, int] = {}
    source_of: dict[int, int] = {}
    for source, target in ((each.header, other.header) for each, other in falls):
        if next_of.setdefault(source, target) != target:
            message = f"the case {v.name(source)} falls through to two different cases"
            raise Broken(SWITCH_CASE, message, on=flow.start[source])
        if source_of.setdefault(target, source) != source:
            message = f"two different cases fall through to {v.name(target)}"
            raise Broken(SWITCH_CASE, message, on=flow.start[target])
    listed = [label for label, _ in groupby(targets)]
    is_default_listed = default in listed
    for label, following in zip(listed, [*listed[1:], None], strict=False):
        fallen_to = next_of.get(label)
        if fallen_to == default and not is_default_listed:
            fallen_to = next_of.get(default)
        if fallen_to is not None and fallen_to != following:
            message = (
                f"the case {v.name(label)} falls through to {v.name(fallen_to)}, "
                "so it must be listed directly before it"
            )
            raise Broken(SWITCH_CASE, message, on=index)
