"""Moves a module to another version of SPIR-V."""
