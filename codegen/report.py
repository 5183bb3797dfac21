"""An upgrade's changes as Markdown, fit for a pull request."""

import re

from codegen.changes import Change, Changes
from codegen.model import CORE_INSTRUCTIONS
from codegen.private import Clash

# (title, changes, how one is written)
_Section = tuple[str, list[Change], str]
# The table and the name of each.
Instructions = set[tuple[str, str]]
_FROM_TO = "{name}: {before} -> {after}"
_UNSIGNED = "The validator calls them unchecked, unless code checks them. See docs/signatures.md."
_NOT_COMPUTED = (
    "These give a value, and are neither folded nor run. If one is a pure operation, "
    "give it a line in grammar/semantics.txt."
)


def report(
    changes: Changes, clashes: list[Clash], signed: Instructions, computed: Instructions
) -> str:
    """`clashes` are the private entries whose name or number the new release has taken.

    `signed` holds the instructions that have a signature, and `computed` those that have a line in
    the table of semantics or need none.
    """
    breaking: list[_Section] = [
        ("Names gone", changes.gone, "{name}, which was {before}"),
        ("Numbers changed", changes.renumbered, _FROM_TO),
        ("Numbers reused", changes.reused, _FROM_TO),
        ("Operand lists changed", changes.operands, _FROM_TO),
        ("Fields of views gone", changes.fields_gone, "{name}"),
        (
            "Field names reused",
            changes.fields_reused,
            "{name} is now {after}",
        ),
    ]
    compatible: list[_Section] = [
        ("Instructions added", changes.added_instructions, "{name} = {after}"),
        ("Enumerants added", changes.added_enumerants, "{name} = {after}"),
        ("Aliases added", changes.added_aliases, "{name}, for {after}"),
        ("Kinds added", changes.added_kinds, "{name}"),
        ("Sets added", changes.added_sets, "{name}, as {after}"),
        ("New primary names", changes.renamed, "{name}; {before} still works"),
        (
            "Operands reworded",
            changes.fields_kept,
            "{name} keeps its name, and is not called {after}",
        ),
        ("Capabilities changed", changes.capabilities, _FROM_TO),
        ("Extensions changed", changes.extensions, _FROM_TO),
        ("Versions changed", changes.versions, _FROM_TO),
    ]
    lines = [f"# SPIR-V grammar: {changes.old_tag} to {changes.new_tag}", ""]
    counts = [
        f"| {title} | {len(items)} | {'yes' if group is breaking else 'no'} |"
        for group in (compatible, breaking)
        for title, items, _ in group
        if items
    ]
    if not counts:
        return "\n".join(
            [*lines, "No name, number, operand or requirement changed.", "", *_private(clashes)]
        )
    if changes.new_names:
        lines += [f"New names in all: {changes.new_names}.", ""]
    lines += ["| Change | Count | Can break a program |", "|---|---:|---|", *counts, ""]
    lines += _private(clashes) + _steps(changes)
    lines += _lacking(changes, signed, "a signature", _UNSIGNED)
    lines += _lacking(changes, computed, "a line of semantics", _NOT_COMPUTED)
    for heading, group in (("Breaking changes", breaking), ("Compatible changes", compatible)):
        if any(items for _, items, _ in group):
            lines += [f"## {heading}", ""]
        for title, items, form in group:
            if items:
                lines += [f"### {title}", "", *(_line(item, form) for item in items), ""]
    return "\n".join(lines)


def _private(clashes: list[Clash]) -> list[str]:
    lines = []
    for clash in clashes:
        key, ours, theirs = clash.addition.key, clash.addition.entry, clash.other
        official = f"{_code(theirs.name)} = {theirs.value}"
        if ours.signature != theirs.signature:
            official += f", whose operands are {_code(', '.join(theirs.signature) or 'none')}"
        advice = f"Delete {clash.addition.place}"
        if set(ours.names).isdisjoint(theirs.names):
            advice += ", or give it another number if the two are unrelated"
        private = _line(Change(key, ours.name), f"{{name}} = {ours.value}")
        lines.append(f"{private} meets the official {official}. {advice}.")
    return ["## Private entries that Khronos has published", "", *lines, ""] if lines else []


def _steps(changes: Changes) -> list[str]:
    """What a user of the package must change, in sentences that are ready for CHANGELOG.md."""
    dropped = "Khronos has dropped {name}. "
    by_number = "A program that still needs it must write its number, {before}."
    lines = [
        _line(each, dropped + ("Write {after} instead." if each.after else by_number))
        for each in changes.gone
    ]
    lines += [_line(each, "The field {name} is gone.") for each in changes.fields_gone]
    lines += [_line(each, "Write {after} for the field {name}.") for each in changes.fields_reused]
    return ["## Steps for the changelog", "", *lines, ""] if lines else []


def _lacking(changes: Changes, having: Instructions, what: str, advice: str) -> list[str]:
    added = changes.added_instructions
    lines = [_line(each, "{name}") for each in added if (each.table, each.name) not in having]
    return [f"## New instructions without {what}", "", advice, "", *lines, ""] if lines else []


def _line(change: Change, form: str) -> str:
    owner = change.table.removesuffix(f".{CORE_INSTRUCTIONS}")
    is_plain = not owner or (owner == CORE_INSTRUCTIONS and not change.name.isdecimal())
    name = (
        change.name
        if is_plain
        else f"{owner}{' ' if change.name.isdecimal() else '.'}{change.name}"
    )
    return "- " + form.format(
        name=_code(name), before=_code(change.before), after=_code(change.after)
    )


def _code(text: str) -> str:
    return f"`{re.sub(r'[^ -_a-~]', '?', text)}`"
