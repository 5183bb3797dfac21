"""Functions, blocks, branches and calls."""
