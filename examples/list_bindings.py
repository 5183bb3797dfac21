"""List what a shader needs bound.

Usage: list_bindings.py SHADER
"""

import sys

import spvtables as spv

for resource in spv.reflect(spv.load(sys.argv[1])).resources:
    print(f"set {resource.set} binding {resource.binding}: {resource.kind.name} {resource.name}")
