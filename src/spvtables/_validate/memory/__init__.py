"""Checks of pointers, and of the instructions that access or order memory."""
