"""Control flow and calls as public results, and their pictures."""
