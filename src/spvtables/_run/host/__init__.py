"""The caller's data, on its way into a run and out again."""
