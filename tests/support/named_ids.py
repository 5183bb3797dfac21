"""A module from a few lines in the short form, for a test that then refers to its ids."""

import spvtables as spv
from spvtables._assembler.assembler import Assembly
from tests.support.short_form import completed

BETWEEN_STAGES = (spv.StorageClass.Input, spv.StorageClass.Output)


def named(text, version=(1, 3)):
    """The module, and its ids by name."""
    text = completed([line.strip() for line in text.strip().splitlines()])
    assembly = Assembly(text, "spv{}.{}".format(*version), False, False, len(text))
    module = spv.decode(assembly.binary)
    for entry in spv.ops.find(module, spv.ops.EntryPoint) if version < (1, 4) else ():
        listed = [
            id for id in entry.interface if module.definition(id).operands[0] in BETWEEN_STAGES
        ]
        module.replace(entry.instruction, entry.replace(interface=tuple(listed)))
    return module, {name[1:]: id for name, id in assembly.ids.items()}
