"""Joins several modules into one."""
