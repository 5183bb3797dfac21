"""Turns one call into one instruction, and puts that where it belongs."""
