"""Checks of the instructions that sample, read, write and query images."""
