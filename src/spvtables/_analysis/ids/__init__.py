"""What defines, uses, names and decorates an id."""
