"""The rules on what a module shows its host: decorations, entry points and layouts."""
