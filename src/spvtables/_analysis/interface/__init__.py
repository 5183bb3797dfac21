"""Entry points, and the global variables that they use."""
