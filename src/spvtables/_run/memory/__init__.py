"""Where values are kept, and who may touch them when."""
