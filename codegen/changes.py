"""What differs between two grammars, in content rather than in schema."""

from dataclasses import dataclass, field, replace

from codegen.fields import Overrides, fields_of, override_key, rule_names
from codegen.kept_names import successors
from codegen.model import Entry, Grammar, Release, Table, Version


@dataclass(frozen=True)
class Change:
    """`table` is a table's key. `before` and `after` are empty where they do not apply."""

    table: str
    name: str
    before: str = ""
    after: str = ""


@dataclass
class Changes:
    """`meanings` holds the old meaning of every name that is gone or means something else.

    `field_names` holds the lines of field_names.toml for each instruction with a reworded operand.
    """

    old_tag: str
    new_tag: str
    added_instructions: list[Change] = field(default_factory=list)
    added_enumerants: list[Change] = field(default_factory=list)
    added_aliases: list[Change] = field(default_factory=list)
    added_kinds: list[Change] = field(default_factory=list)
    added_sets: list[Change] = field(default_factory=list)
    renamed: list[Change] = field(default_factory=list)
    capabilities: list[Change] = field(default_factory=list)
    extensions: list[Change] = field(default_factory=list)
    versions: list[Change] = field(default_factory=list)
    gone: list[Change] = field(default_factory=list)
    renumbered: list[Change] = field(default_factory=list)
    reused: list[Change] = field(default_factory=list)
    operands: list[Change] = field(default_factory=list)
    fields_kept: list[Change] = field(default_factory=list)
    fields_gone: list[Change] = field(default_factory=list)
    fields_reused: list[Change] = field(default_factory=list)
    field_names: Overrides = field(default_factory=dict)
    meanings: list[Table] = field(default_factory=list)
    new_names: int = 0

    @property
    def is_breaking(self) -> bool:
        return bool(self.meanings or self.reused or self.fields_gone or self.fields_reused)

    def as_release(self) -> Release:
        return Release(self.old_tag, tuple(self.meanings))


def compare(old: Grammar, new: Grammar) -> Changes:
    changes = Changes(old.tag, new.tag)
    old_sets = {each.module for each in old.sets}
    changes.added_sets = [
        Change("", each.pattern, after=f"spvtables.ext.{each.module}")
        for each in new.sets
        if each.module not in old_sets
    ]
    capabilities = new.tables["Capability"].by_name()
    for key in {**new.tables, **old.tables}:
        either = new.tables.get(key) or old.tables[key]
        empty = Table(key, either.flavour, ())
        if key not in old.tables and either.flavour != "instructions":
            changes.added_kinds.append(Change("", key))
        before, after = old.tables.get(key, empty), new.tables.get(key, empty)
        _find_additions(before, after, _dropped(old, before), changes)
        _find_breaks(before, after, changes)
        for entry in before.entries:
            if successor := after.by_name().get(entry.name):
                _compare_entries(key, entry, successor, capabilities, changes)
        if either.flavour == "instructions":
            _compare_fields((old, before), (new, after), changes)
    return changes


def _dropped(grammar: Grammar, table: Table) -> list[Entry]:
    """The names that earlier pins had, in their last meaning. Modules may still hold the numbers."""
    earlier = (each for pin in grammar.history for each in pin.tables if each.key == table.key)
    return [
        entry for each in earlier for entry in each.entries if entry.name not in table.by_name()
    ]


def _find_additions(old: Table, new: Table, dropped: list[Entry], changes: Changes) -> None:
    old_names = old.by_name()
    old_owners = {entry.value: entry for entry in (*dropped, *old.entries)}
    is_instruction = new.flavour == "instructions"
    for entry in new.entries:
        fresh = [name for name in entry.names if name not in old_names]
        known = [name for name in entry.names if name in old_names]
        changes.new_names += len(fresh)
        if not known:
            added = changes.added_instructions if is_instruction else changes.added_enumerants
            added.append(Change(new.key, fresh.pop(0), after=str(entry.value)))
        elif all(old_names[name].name != entry.name for name in known):
            former = old_names[known[0]].name
            still_works = former if former in known else known[0]
            changes.renamed.append(Change(new.key, entry.name, before=still_works))
        changes.added_aliases += [
            Change(new.key, name, after=entry.name) for name in fresh if name != entry.name
        ]
        owner = old_owners.get(entry.value)
        is_newcomer = all(old_names[name].value != entry.value for name in known)
        if owner and is_newcomer and set(owner.names).isdisjoint(entry.names):
            changes.reused.append(Change(new.key, str(entry.value), owner.name, entry.name))


def _find_breaks(old: Table, new: Table, changes: Changes) -> None:
    new_names = new.by_name()
    meanings = []
    for entry in old.entries:
        reported: set[str] = set()
        for name in entry.names:
            now = new_names.get(name)
            if now and (now.value, now.signature) == (entry.value, entry.signature):
                continue
            meanings.append(Entry(name, entry.value, entry.operands))
            if now is None:
                heir = next((new_names[each].name for each in entry.names if each in new_names), "")
                changes.gone.append(Change(old.key, name, str(entry.value), heir))
            elif now.name not in reported:
                reported.add(now.name)
                if now.value != entry.value:
                    changes.renumbered.append(
                        Change(old.key, name, str(entry.value), str(now.value))
                    )
                if now.signature != entry.signature:
                    signatures = (_listed(each.signature) for each in (entry, now))
                    changes.operands.append(Change(old.key, now.name, *signatures))
    if meanings:
        changes.meanings.append(replace(old, entries=tuple(meanings)))


def _compare_fields(
    before: tuple[Grammar, Table], after: tuple[Grammar, Table], changes: Changes
) -> None:
    old_table, new_table = before[1], after[1]
    # An instruction is followed by whichever of its names lasts.
    pairs = {
        successor.name: (entry, successor)
        for entry in old_table.entries
        for name in entry.names
        if (successor := new_table.by_name().get(name))
    }
    for name, (entry, successor) in pairs.items():
        new_fields = fields_of(*after, successor)
        heirs = successors(fields_of(*before, entry), new_fields)
        kept = {new: old for old, new in heirs.items() if new and new != old}
        changes.fields_gone += [
            Change(new_table.key, f"{name}.{old}") for old, new in heirs.items() if new is None
        ]
        renamed = [Change(new_table.key, f"{name}.{old}", after=new) for new, old in kept.items()]
        # A name that has moved to another operand is a correction, which the views follow.
        if any(each.name in kept.values() for each in new_fields):
            changes.fields_reused += renamed
        elif kept:
            changes.fields_kept += renamed
            names = (kept.get(each.name, each.name) for each in new_fields)
            lines = zip(rule_names(*after, successor), names, strict=True)
            changes.field_names |= {override_key(new_table, each): {} for each in successor.names}
            changes.field_names[override_key(new_table, name)] = {a: b for a, b in lines if a != b}


def _compare_entries(
    key: str, old: Entry, new: Entry, capabilities: dict[str, Entry], changes: Changes
) -> None:
    # A capability that was only renamed is no change to those who need it.
    needed = {
        capabilities[name].name if name in capabilities else name for name in old.capabilities
    }
    if needed != set(new.capabilities):
        lists = map(_listed, (old.capabilities, new.capabilities))
        changes.capabilities.append(Change(key, new.name, *lists))
    if set(old.extensions) != set(new.extensions):
        changes.extensions.append(
            Change(key, new.name, *map(_listed, (old.extensions, new.extensions)))
        )
    # Older files leave out the version where later ones write "1.0" or "None".
    unstated = not (old.states_version and new.states_version)
    same_start = old.version == new.version or (
        unstated and {old.version, new.version} <= {None, (1, 0)}
    )
    if not same_start or old.last_version != new.last_version:
        changes.versions.append(Change(key, new.name, _versions(old), _versions(new)))


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(names) or "none"


def _versions(entry: Entry) -> str:
    def text(version: Version | None) -> str:
        return "{}.{}".format(*version) if version else "none"

    return text(entry.version) + (f" to {text(entry.last_version)}" if entry.last_version else "")
