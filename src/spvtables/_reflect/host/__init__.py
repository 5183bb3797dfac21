"""A block's bytes as the host sees them: Python values, a numpy dtype, ctypes and C."""
