"""Vulkan's registry, vk.xml: the facts that are kept of it, and how they move with the pin."""
