"""What each instruction does. A file here registers its instructions by being imported."""
