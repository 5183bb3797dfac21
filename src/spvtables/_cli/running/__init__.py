"""The parts of the command `run` that need numpy: its inputs, its files and its report."""
