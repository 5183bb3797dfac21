"""Imports `vulkan` so that it finds the prefix's loader, lavapipe and the validation layer."""

import ctypes
import importlib
import os

from .prefixes import prefix

_NEW_NAMESPACE = -1


def _load():
    root = prefix("VULKAN")
    path = bytes(root / "lib/libvulkan.so.1")
    ctypes.CDLL(path.decode())  # `vulkan` asks for it by its bare name, which then matches
    package = importlib.import_module("vulkan")
    # The prefix needs a newer C++ library than the one that numpy has loaded from the system,
    # so the calls go to a second copy of the loader, in a link namespace of its own.
    dlmopen = ctypes.CDLL(None).dlmopen
    dlmopen.restype = ctypes.c_void_p
    handle = dlmopen(ctypes.c_long(_NEW_NAMESPACE), path, os.RTLD_NOW)
    package.lib = package._vulkan.lib = package.ffi.dlopen(package.ffi.cast("void*", handle))
    settings = {
        b"VK_DRIVER_FILES": bytes(next(root.glob("share/vulkan/icd.d/lvp_icd*.json"))),
        b"VK_LAYER_PATH": bytes(root / "share/vulkan/explicit_layer.d"),
        b"MESA_SHADER_CACHE_DISABLE": b"true",  # it would write into the home folder
    }
    # That namespace has its own environment too, so wgpu and child processes see none of these.
    for name, value in settings.items():
        ctypes.CDLL(None, handle=handle).setenv(name, value, 1)
    return package


vk = _load()
ffi = vk.ffi


def constant(prefix, name):
    """Vulkan's number for a name such as "linear". A number stays as it is."""
    return getattr(vk, f"VK_{prefix}_{name.upper()}") if isinstance(name, str) else int(name)
