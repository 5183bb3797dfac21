"""Decode a shader, check that it encodes back to the same bytes, and disassemble it.

Usage: round_trip.py SHADER
"""

import sys
from pathlib import Path

import spvtables as spv

data = Path(sys.argv[1]).read_bytes()
module = spv.decode(data)
rebuilt = spv.Module(module, header=module.header)
print(f"; {module!r}")
print(f"; Encodes back to the same {len(data)} bytes: {spv.encode(rebuilt) == data}")
print(spv.disassemble(module), end="")
