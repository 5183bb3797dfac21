"""Move every resource of a shader into set 0, numbering the bindings in order.

Usage: remap_bindings.py SHADER OUTPUT
"""

import sys

import spvtables as spv
from spvtables import edit

module = spv.load(sys.argv[1])
slots = sorted({(resource.set, resource.binding) for resource in spv.reflect(module).resources})
edit.remap_bindings(module, {slot: (0, binding) for binding, slot in enumerate(slots)})
spv.save(module, sys.argv[2])
