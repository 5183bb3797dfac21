"""Checks of types, constants and variables."""
