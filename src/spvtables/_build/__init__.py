"""The Builder."""
