"""Drives lavapipe, Mesa's Vulkan driver for the CPU, for the conformance checks and benchmarks.

The variables VULKAN and GLSLANG name the prefixes that hold the driver and the compiler.
"""

from .compiling import compile_glsl
from .device import Device, extensions, features, properties, shared_device, subgroup_size
from .loader import vk
from .pipelines import Stage, compute_pipeline, graphics_pipeline, pipeline_layout, shader_module
from .resources import Buffer, Image, Sampler, TexelBuffer
from .running import Outcome, dispatch, draw

__all__ = [
    "Buffer",
    "Device",
    "Image",
    "Outcome",
    "Sampler",
    "Stage",
    "TexelBuffer",
    "compile_glsl",
    "compute_pipeline",
    "dispatch",
    "draw",
    "extensions",
    "features",
    "graphics_pipeline",
    "pipeline_layout",
    "properties",
    "shader_module",
    "shared_device",
    "subgroup_size",
    "vk",
]
