"""Instances and devices, and what lavapipe supports."""

from contextlib import ExitStack, contextmanager
from functools import cache

from .feature_chains import Chain, homes, structs
from .loader import ffi, vk

LATEST = (1, 4)
_MESSAGES = []
_VALIDATION_FAILED = -1000011001  # a result that the package does not know
_Refused = vk.exception_codes[_VALIDATION_FAILED] = type("Refused", (vk.VkError,), {})


def _on_message(_severity, _kind, data, _user):
    name = ffi.string(data.pMessageIdName).decode() if data.pMessageIdName else ""
    _MESSAGES.append(f"{name}: {ffi.string(data.pMessage).decode(errors='replace')}")
    return True  # the layer then keeps the faulty call from the driver, which might crash


_CALLBACK = ffi.callback("PFN_vkDebugUtilsMessengerCallbackEXT", _on_message)


def _validation_settings():
    """The layer would else stop repeating a message, and keep a cache in the home folder."""
    zero = ffi.new("uint32_t[]", [0])
    kinds = {
        "duplicate_message_limit": vk.VK_LAYER_SETTING_TYPE_UINT32_EXT,
        "check_shaders_caching": vk.VK_LAYER_SETTING_TYPE_BOOL32_EXT,
    }
    return [
        vk.VkLayerSettingEXT("VK_LAYER_KHRONOS_validation", name, kind, 1, zero)
        for name, kind in kinds.items()
    ]


@cache
def _physical_device(version=LATEST, validation=False):
    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(*version, 0))
    wanted = ["VK_KHR_get_physical_device_properties2", "VK_EXT_debug_utils"]
    settings = _validation_settings()
    chained = vk.VkLayerSettingsCreateInfoEXT(settingCount=len(settings), pSettings=settings)
    info = vk.VkInstanceCreateInfo(
        pNext=chained if validation else None,
        pApplicationInfo=application,
        ppEnabledLayerNames=["VK_LAYER_KHRONOS_validation"] * validation,
        ppEnabledExtensionNames=wanted + ["VK_EXT_layer_settings"] * validation,
    )
    instance = vk.vkCreateInstance(info, None)
    if validation:
        messenger = vk.VkDebugUtilsMessengerCreateInfoEXT(
            messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        )
        messenger.pfnUserCallback = _CALLBACK
        create = vk.vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT")
        create(instance, messenger, None)
    return vk.vkEnumeratePhysicalDevices(instance)[0]


@cache
def extensions():
    """The names of the device extensions that lavapipe has."""
    found = vk.vkEnumerateDeviceExtensionProperties(_physical_device(), None)
    return tuple(each.extensionName for each in found)


@cache
def features():
    """The names of the features that lavapipe has, such as `shaderFloat64`."""
    chain = Chain(dict.fromkeys(structs(), ()))
    head = ffi.cast("VkPhysicalDeviceFeatures2*", chain.head)
    vk.vkGetPhysicalDeviceFeatures2(_physical_device(), head)
    return frozenset(member for name in structs() for member in chain.true_members(name))


@cache
def properties(struct="VkPhysicalDeviceProperties"):
    """One of the structs of properties, filled in."""
    if struct == "VkPhysicalDeviceProperties":
        return vk.vkGetPhysicalDeviceProperties(_physical_device())
    filled = getattr(vk, struct)()
    head = vk.VkPhysicalDeviceProperties2(pNext=filled)
    vk.vkGetPhysicalDeviceProperties2(_physical_device(), head)
    return filled


def subgroup_size():
    return properties("VkPhysicalDeviceSubgroupProperties").subgroupSize


class Device:
    """A device with just these features and extensions. Use it in a `with` block.

    With `validation`, `messages` collects the errors of Khronos's layer as "VUID: text". A call
    that the layer objects to does not reach the driver, and `create` gives None for it.
    """

    def __init__(self, features=(), extensions=(), *, version=LATEST, validation=False):
        self.features = frozenset(features)
        self.messages = []
        self._owned = ExitStack()
        chain = Chain(homes(self.features, version))
        queue = vk.VkDeviceQueueCreateInfo(queueCount=1, pQueuePriorities=[1.0])
        info = vk.VkDeviceCreateInfo(
            pNext=chain.head, pQueueCreateInfos=[queue], ppEnabledExtensionNames=list(extensions)
        )
        self.physical = _physical_device(tuple(version), validation)
        self.handle = self.call(vk.vkCreateDevice, self.physical, info, None)
        if self.handle is None:
            raise ValueError("\n".join(self.messages))
        self._owned.callback(vk.vkDestroyDevice, self.handle, None)
        self.queue = vk.vkGetDeviceQueue(self.handle, 0, 0)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._owned.close()

    def call(self, function, *arguments):
        """The function's result, or None if the layer refuses the call."""
        try:
            return function(*arguments)
        except _Refused:
            return None
        finally:
            self.collect()

    def collect(self):
        self.messages += _MESSAGES
        _MESSAGES.clear()

    def create(self, kind, info):
        """Calls `vkCreate<kind>`. The object lives until the innermost `scope` ends."""
        handle = self.call(getattr(vk, f"vkCreate{kind}"), self.handle, info, None)
        return self.own(handle, getattr(vk, f"vkDestroy{kind}"))

    def own(self, handle, destroy):
        if handle is not None:
            self._owned.callback(destroy, self.handle, handle, None)
        return handle

    @contextmanager
    def scope(self):
        """Destroys what is created inside the block."""
        outer = self._owned
        try:
            with ExitStack() as self._owned:
                yield self
        finally:
            self._owned = outer
            self.collect()


@cache
def shared_device():
    """A device with every feature and extension on, and no validation."""
    return Device(features(), extensions())
