"""The source text and the debug information that a module holds."""
