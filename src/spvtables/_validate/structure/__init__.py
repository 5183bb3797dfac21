"""The rules on the shape of a module: its header, sections, ids, functions and control flow."""
