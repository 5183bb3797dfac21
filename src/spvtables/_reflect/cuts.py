"""Whether a module has lost its end, so that what is reflected of it is too little."""

from spvtables._analysis.control.bodies import Bodies
from spvtables._analysis.interface.entry_points import entry_points
from spvtables._analysis.snapshot import Snapshot
from spvtables._binary.module import Module
from spvtables._binary.tables.known import CAPABILITY, OP
from spvtables._generated.roles import BODY_ENDS


def sign_of_a_cut(module: Module) -> str | None:
    """A module has no length field, so one that is cut between two instructions still decodes."""
    snapshot = Snapshot.of(module)
    bodies, entries = snapshot.derived(Bodies).all, snapshot.derived(entry_points)
    if bodies and not bodies[-1].is_ended:
        return "its last function has no end"
    if any(entry.function not in snapshot.position for entry in entries):
        return "an entry point has no function"
    # An instruction that our grammar lacks may be the one that defines an id.
    if all(not anatomy.problem for anatomy in snapshot.alike):
        if undefined := set(snapshot.references[0]).difference(snapshot.position):
            return f"%{min(undefined)} is used but never defined"
        is_library = any(
            words[1:] == (CAPABILITY.Linkage,) for words in snapshot.find(OP.Capability)
        )
        is_whole_library = is_library and snapshot.indices(OP.MemoryModel)
        if not (entries or is_whole_library or snapshot.indices(*BODY_ENDS)):
            return "it ends before its entry points"
    return None
