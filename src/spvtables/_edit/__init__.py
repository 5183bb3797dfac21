"""Edits, each done whole or not at all."""
