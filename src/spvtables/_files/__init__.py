"""Modules in files: loading, saving, listings, C arrays and searching."""
