"""Finds names, numbers and sets in the generated tables."""
