"""Reads `grammar/semantics.txt`, and turns its lines into Python."""
