"""What a module needs of a Vulkan device, and whether a device has it."""
