"""`set_version`: which rewrites a version calls for, and what is left that it cannot say."""

from collections.abc import Callable, Iterator

from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.descriptions import descriptors_of
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._binary.tables.sets import NON_SEMANTIC_EXTENSION
from spvtables._binary.words.strings import read_string
from spvtables._core.descriptors import EnumerantInfo, InstructionInfo
from spvtables._core.errors import EditError, EditOperandError, brief
from spvtables._edit.declaring import complete_interfaces, declare_for_an_edit
from spvtables._edit.rewriting import rewritten
from spvtables._edit.safety import whole_edit
from spvtables._edit.validity.guard import kept_valid
from spvtables._edit.validity.standard import Standard, Version, structural_fault
from spvtables._edit.versions import buffers, newer, older_code, older_declarations, own_memory
from spvtables._generated.release import VERSION
from spvtables._ir.program import Program
from spvtables._validate.driver import MISSTEPS

Rewrite = Callable[[Program], None]

# What a module needs in order to be of this version or a later one.
_FROM: dict[Version, tuple[Rewrite, ...]] = {
    (1, 4): (buffers.to_storage_class, newer.strong_exchanges),
    (1, 6): (
        newer.ordered_comparisons,
        newer.distinct_targets,
        newer.plain_texel_buffers,
        newer.volatile_helpers,
    ),
}
# What it needs in order to be of an earlier version than this one.
_BEFORE: dict[Version, tuple[Rewrite, ...]] = {
    (1, 6): (
        older_code.kills,
        older_code.no_cache_hints,
        older_declarations.literal_workgroups,
        older_declarations.no_uniform_capability,
    ),
    (1, 5): (older_code.shuffles, older_declarations.one_layer_capability),
    (1, 4): (
        older_code.copies_by_parts,
        older_code.selections_by_parts,
        older_code.signed_conversions,
        older_code.compared_addresses,
        older_code.extensions_by_type,
        older_code.older_loop_hints,
        older_declarations.stage_interfaces,
        older_declarations.fewer_promises,
    ),
    (1, 3): (buffers.to_buffer_block,),
    (1, 2): (older_declarations.literal_parameters,),
    (1, 1): (older_declarations.no_remarks,),
}
_PLAIN_OWN_MEMORY_FROM = (1, 5)
_NON_SEMANTIC_FROM = (1, 6)
_MOST_NAMED = 5


@whole_edit
def set_version(module: Module, version: tuple[int, int]) -> None:
    """Move a module to another version of SPIR-V, and rewrite what differs between the two.

    What an older version has only through an extension gets that extension, and an extension that
    a newer version includes goes. Every instruction of `module` is replaced, but keeps its id.

    Args:
        module: The module to change.
        version: As in `(1, 3)`.

    Raises:
        EditError: The version has no way to say something in the module, which the message names;
            or the module's structure is broken.
    """
    known = [(1, minor) for minor in range(VERSION[1] + 1)]
    if not isinstance(version, (tuple, list)) or tuple(version) not in known:
        raise EditOperandError(
            f"a version is a pair from {known[0]} to {VERSION}, not {brief(version)}"
        )
    version = int(version[0]), int(version[1])
    if version == module.header.version:
        return
    if fault := structural_fault(module):
        raise EditError(f"the module is too broken to be rewritten: {fault}")
    try:
        with kept_valid(module, declares=True):
            move_to_version(module, version)
    except EditError as error:
        raise EditError("cannot move to SPIR-V {}.{}: {}".format(*version, error)) from None


def move_to_version(module: Module, version: Version) -> None:
    """The same, without the validation before and after. The module's structure must be sound."""
    old = module.header.version
    try:
        with rewritten(module) as program:
            _rewrite(program, version)
    except (*MISSTEPS, AssertionError) as error:
        if isinstance(error, EditError) or not (faults := Standard().faults(module)):
            raise
        raise EditError(f"the module is too broken to be rewritten: {faults[0]}") from error
    if version > old:
        complete_interfaces(module)
        _drop_included_extensions(module, old)
        return
    if names := list(dict.fromkeys(_too_new(Snapshot.of(module)))):
        raise EditError(", ".join(names[:_MOST_NAMED]) + " and more" * (len(names) > _MOST_NAMED))
    try:
        declare_for_an_edit(module, None)
    except EditError as error:  # Its cause, if it has one, names what needs the later version.
        raise error.__cause__ or error from None


def _rewrite(program: Program, version: Version) -> None:
    rewrites = [each for since, own in _FROM.items() if version >= since for each in own]
    if version < program.header.version:
        rewrites += [each for since, own in _BEFORE.items() if version < since for each in own]
        rewrites.append(older_declarations.older_capabilities)
    if version >= _PLAIN_OWN_MEMORY_FROM and CAPABILITY.Kernel not in program.capabilities:
        rewrites.append(own_memory.drop_layouts)
    program.header = program.header.replace(version=version)
    program.groups.clear()  # Each target then has its own decorations to change.
    for entry in program.entry_points:
        entry.interface = dict.fromkeys(entry.interface)
    for rewrite in rewrites:
        rewrite(program)


def _used(snapshot: Snapshot) -> Iterator[InstructionInfo | EnumerantInfo]:
    yield from map(descriptors_of("Op").__getitem__, snapshot.opcodes)
    for anatomy in snapshot.alike:
        for table, value, _ in anatomy.enumerants:
            if "." not in table:
                yield descriptors_of(table)[value]


def _too_new(snapshot: Snapshot) -> Iterator[str]:
    """The validator, like spirv-val, lets a capability vouch for an instruction's version."""
    capabilities = descriptors_of("Capability")
    declared = {words[1] for words in snapshot.find(OP.Capability)}
    for info in _used(snapshot):
        if info.version is None or info.version <= snapshot.header.version or info.extensions:
            continue
        kind = info.kind if isinstance(info, EnumerantInfo) else ""
        ways = [capabilities[name] for name in info.capabilities if kind != "Capability"]
        if not any(
            way.extensions and way.value in declared and way.version in (None, info.version)
            for way in ways
        ):
            yield "{} {} needs {}.{}".format(kind, info.name, *info.version).lstrip()


def _drop_included_extensions(module: Module, old: Version) -> None:
    snapshot = Snapshot.of(module)
    new = snapshot.header.version
    included = {NON_SEMANTIC_EXTENSION} if old < _NON_SEMANTIC_FROM <= new else set()
    needed: set[str] = set()
    for info in _used(snapshot):
        if info.version is None or info.version > new:
            needed.update(info.extensions)
        elif info.version > old:
            included.update(info.extensions)
    for extension in module.find(OP.Extension):
        if read_string(extension.words[1:]) in included - needed:
            module.remove(extension)
