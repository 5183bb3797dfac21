"""Run a shader with no driver, and find the barrier that it lacks."""

from pathlib import Path

import numpy as np

import spvtables as spv

shaders = Path(__file__).with_name("shaders")
samples = np.arange(128, dtype=np.float32)
try:
    spv.run(spv.load(shaders / "blur.spv"), {"samples": samples}, groups=2)
except spv.RunError as error:
    print(error)
result = spv.run(spv.load(shaders / "blur-fixed.spv"), {"samples": samples}, groups=2)
print("With the barrier:", result["samples"][:4])
