"""Leaves that generated code may import."""
