"""The binary form: words, instructions and modules."""
