"""Finds what a module does. `grammar/devices.toml` says what each such thing needs."""
