"""Gives a module another version of SPIR-V, without spoiling the anchors that its user holds."""

from collections import defaultdict, deque

from spvtables._binary.instruction import Instruction
from spvtables._binary.module import Module
from spvtables._edit.validity.standard import Version, structural_fault
from spvtables._edit.versions.moving import move_to_version


def state_version(module: Module, version: Version) -> None:
    module.header = module.header.replace(version=version)


def change_version(module: Module, version: Version) -> None:
    """Rewrites what differs between the versions, unless the module is too incomplete for that."""
    if version == module._header.version:
        return
    if not module or structural_fault(module):
        state_version(module, version)
        return
    old: dict[Instruction, deque[Instruction]] = defaultdict(deque)
    for each in module:
        old[each].append(each)
    with module._transaction():
        move_to_version(module, version)
        module[:] = [old[each].popleft() if old.get(each) else each for each in module]
