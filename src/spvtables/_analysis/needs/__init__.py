"""The capabilities, extensions and versions that a module declares or needs."""
