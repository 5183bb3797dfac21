"""The rules on types, constants, memory and images, which take more than a signature."""
