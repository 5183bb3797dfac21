"""Splits an instruction's words into operands, and joins them again."""
