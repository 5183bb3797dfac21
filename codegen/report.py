"""An upgrade's changes as Markdown, fit for a pull request."""

import re

from codegen.changes import Change, Changes
from codegen.model import CORE_INSTRUCTIONS

# (title, changes, how one is written)
_Section = tuple[str, list[Change], str]
_FROM_TO = "{name}: {before} -> {after}"


def report(changes: Changes) -> str:
    breaking: list[_Section] = [
        ("Names gone", changes.gone, "{name}, which was {before}"),
        ("Numbers changed", changes.renumbered, _FROM_TO),
        ("Numbers reused", changes.reused, _FROM_TO),
        ("Operand lists changed", changes.operands, _FROM_TO),
    ]
    compatible: list[_Section] = [
        ("Instructions added", changes.added_instructions, "{name} = {after}"),
        ("Enumerants added", changes.added_enumerants, "{name} = {after}"),
        ("Aliases added", changes.added_aliases, "{name}, for {after}"),
        ("Kinds added", changes.added_kinds, "{name}"),
        ("Sets added", changes.added_sets, "{name}, as {after}"),
        ("New primary names", changes.renamed, "{name}; {before} still works"),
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
        return "\n".join([*lines, "No name, number, operand or requirement changed.", ""])
    if changes.new_names:
        lines += [f"New names in all: {changes.new_names}.", ""]
    lines += ["| Change | Count | Can break a program |", "|---|---:|---|", *counts, ""]
    for heading, group in (("Breaking changes", breaking), ("Compatible changes", compatible)):
        if any(items for _, items, _ in group):
            lines += [f"## {heading}", ""]
        for title, items, form in group:
            if items:
                lines += [f"### {title}", "", *(_line(item, form) for item in items), ""]
    return "\n".join(lines)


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
