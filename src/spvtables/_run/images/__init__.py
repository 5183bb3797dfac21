"""Images and samplers, as the textures chapter of Vulkan's specification defines them."""
